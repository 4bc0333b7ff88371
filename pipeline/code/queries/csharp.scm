(file_scoped_namespace_declaration name: (_) @package)
(namespace_declaration name: (_) @name) @namespace
(using_directive !name [(identifier) (qualified_name)] @path @all) @import
(using_directive name: (_) @alias [(identifier) (qualified_name) (generic_name)] @path) @import
(using_directive "global" @modifier)

(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(record_declaration "record" @modifier name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_member_declaration name: (_) @literal)
(base_list [(identifier) (qualified_name) (generic_name)] @base)
(primary_constructor_base_type type: (_) @base)
(type_parameter name: (_) @generic)
(modifier) @modifier
[(lambda_expression) (delegate_declaration) (indexer_declaration) (operator_declaration)
 (conversion_operator_declaration) (destructor_declaration) (event_declaration) (accessor_list)] @nameless

(method_declaration returns: (_) @returns name: (_) @name) @function
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(parameter type: (_) @type name: (_) @name) @parameter
(parameter_list type: (_) @rest_type name: (_) @rest_name)

[(field_declaration) (event_field_declaration) (local_declaration_statement)] @variable
(using_statement (variable_declaration) @variable)
(variable_declaration type: (_) @type)
(variable_declaration (variable_declarator name: (_) @name))
(variable_declarator (object_creation_expression type: (_) @made))
(property_declaration type: (_) @type name: (_) @name) @variable
(property_declaration value: (arrow_expression_clause) @computed)
(property_declaration name: (_) @computed accessors: (_ . (accessor_declaration body: (_))))
(foreach_statement type: (_) @type left: (identifier) @name) @variable

(invocation_expression arguments: (_) @call)
(object_creation_expression arguments: (_) @call)
