(package_clause (_) @package)
(import_spec path: (_ (_) @path)) @import
(import_spec name: (package_identifier) @alias)
(import_spec name: (dot) @all)

(type_spec name: (_) @name type: (struct_type)) @class
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec
  name: (_) @name
  type: [(type_identifier) (qualified_type) (slice_type) (map_type) (array_type) (channel_type)
    (pointer_type) (function_type) (generic_type)] @plain) @class
(field_declaration !name type: (_) @base)
(interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @base .))
(type_parameter_declaration name: (_) @generic)
(const_declaration) @constants
(const_spec name: (_) @name) @constant
(const_spec type: (_) @type)
(const_spec value: (_) @valued)
[(func_literal) (function_type)] @nameless
(function_declaration result: (parameter_list) @nameless)
(method_declaration result: (parameter_list) @nameless)
(method_elem result: (parameter_list) @nameless)

(function_declaration name: (_) @name) @function
(method_declaration receiver: (_) @receiver name: (_) @name) @function
(method_elem name: (_) @name) @function
(function_declaration result: (_) @returns)
(method_declaration result: (_) @returns)
(method_elem result: (_) @returns)
(parameter_declaration name: (_) @name type: (_) @type) @parameter
(parameter_declaration !name type: (_) @unnamed) @parameter
(variadic_parameter_declaration "..." @many type: (_) @type) @parameter
(variadic_parameter_declaration name: (_) @name)

(field_declaration name: (_) @name type: (_) @type) @variable
(var_spec name: (_) @name) @variable
(var_spec type: (_) @type)
(short_var_declaration left: (expression_list . (identifier) @name)) @variable
(short_var_declaration right: (expression_list . [
  (composite_literal type: (_) @made)
  (unary_expression operand: (composite_literal type: (_) @made))
  (call_expression function: (_) @made)]))

(call_expression arguments: (_) @call)
