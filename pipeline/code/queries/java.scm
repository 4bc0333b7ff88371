(package_declaration [(identifier) (scoped_identifier)] @package)
(import_declaration [(identifier) (scoped_identifier)] @path) @import
(asterisk) @all

(class_declaration name: (_) @name) @class
(record_declaration "record" @modifier name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @literal)
(type_parameter (type_identifier) @generic)
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(modifiers _ @modifier)
(object_creation_expression (class_body) @nameless)
(enum_constant body: (_) @nameless)
[(lambda_expression) (static_initializer)] @nameless
(class_body (block) @nameless)

(method_declaration type: (_) @returns name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration) @nameless
(formal_parameter type: (_) @type name: (_) @name) @parameter
(spread_parameter . (modifiers)? . (_) @type . "..." @many) @parameter

(field_declaration type: (_) @type) @variable
(constant_declaration type: (_) @type) @variable
(local_variable_declaration type: (_) @type) @variable
(enhanced_for_statement type: (_) @type name: (_) @name) @variable
(resource type: (_) @type name: (_) @name) @variable
(variable_declarator name: (_) @name)
(variable_declarator name: (_) @array dimensions: (_))
(variable_declarator value: (object_creation_expression type: (_) @made))

(method_invocation arguments: (_) @call)
(object_creation_expression arguments: (_) @call)
