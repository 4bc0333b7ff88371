(import_statement source: (string (_) @module)) @import
(export_statement source: (string (_) @module)) @import
(export_statement "*" @all source: (_))
(import_clause (identifier) @binding @alias @default)
(namespace_import (identifier) @alias) @binding
(namespace_export (identifier) @alias) @binding
(import_specifier name: (_) @name) @binding
(import_specifier alias: (_) @alias)
(export_statement (export_clause (export_specifier name: (_) @name) @binding) source: (_))
(export_specifier alias: (_) @alias)
(variable_declarator
  value: (call_expression function: (identifier) @_call arguments: (arguments (string (_) @module)))
  (#eq? @_call "require")) @import
(variable_declarator
  name: [
    (identifier) @binding @alias @default
    (object_pattern (shorthand_property_identifier_pattern) @binding @name)
    (object_pattern (pair_pattern key: (_) @name value: (identifier) @alias) @binding)]
  value: (call_expression function: (identifier) @_call)
  (#eq? @_call "require"))

(class_declaration name: (_) @name) @class
(abstract_class_declaration "abstract" @modifier name: (_) @name) @class
(class name: (_) @name) @class
(variable_declarator name: (_) @name value: (class !name)) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name value: [
  (object_type [(property_signature) (method_signature)])
  (intersection_type (object_type))]) @interface
(type_alias_declaration
  value: (intersection_type [(type_identifier) (generic_type)] @base (object_type)))
(export_statement value: (class "class" @default !name) @class)
(assignment_expression right: (class "class" @default !name) @class)
(type_parameter name: (_) @generic)
(enum_declaration name: (_) @name) @enum
(enum_body name: (_) @literal)
(enum_assignment name: (_) @literal)
(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
; Like a function, it holds names and is no class.
(internal_module name: (_) @name) @function
[(object) (function_type) (constructor_type) (call_signature) (construct_signature) (class_static_block)] @nameless
(arguments [(arrow_function) (function_expression) (class !name)] @nameless)
(return_statement (class !name) @nameless)
[(type_arguments) (constraint) (default_type)] @nameless

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(method_definition name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(method_signature name: (_) @name) @function
(_ return_type: (type_annotation (_) @returns))
(required_parameter pattern: (_) @name) @parameter
(optional_parameter pattern: (_) @name "?" @optional) @parameter
(required_parameter type: (_ (_) @type))
(optional_parameter type: (_ (_) @type))

(public_field_definition name: (_) @name) @variable
(public_field_definition type: (_ (_) @type))
(public_field_definition "?" @optional)
(public_field_definition value: [
  (new_expression constructor: (_) @made)
  [(arrow_function) (function_expression)] @callable])
(public_field_definition value: (new_expression type_arguments: (_) @arguments))
(public_field_definition
  value: (call_expression function: (_) @_call arguments: (arguments . (identifier) @made))
  (#eq? @_call "inject"))
(property_signature name: (_) @name) @variable
(property_signature type: (_ (_) @type))
(property_signature "?" @optional)
(variable_declarator name: (identifier) @name type: (_ (_) @type)) @variable
(variable_declarator name: (identifier) @name value: (new_expression constructor: (_) @made)) @variable
(assignment_expression left: (member_expression object: (this) property: (_) @name)) @own
(assignment_expression
  left: (member_expression object: (this))
  right: [(identifier) @copied (new_expression constructor: (_) @made)])

[(accessibility_modifier) "static" "readonly"] @modifier
(method_definition "get" @computed)
(method_definition "set" @setter)
(abstract_method_signature "abstract" @modifier)

(call_expression arguments: (_) @call)
(new_expression arguments: (_) @call)
