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
    (object_pattern (shorthand_property_identifier_pattern) @binding @name)]
  value: (call_expression function: (identifier) @_call)
  (#eq? @_call "require"))

(class_declaration name: (_) @name) @class
(abstract_class_declaration "abstract" @modifier name: (_) @name) @class
(class name: (_) @name) @class
(variable_declarator name: (_) @name value: (class !name)) @class
(interface_declaration name: (_) @name) @interface
(type_alias_declaration name: (_) @name value: (object_type)) @interface
(enum_declaration name: (_) @name) @enum
(enum_body name: (_) @literal)
(enum_assignment name: (_) @literal)
(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(internal_module name: (_) @name) @namespace
[(object) (function_type) (constructor_type) (call_signature) (construct_signature) (class_static_block)] @nameless
(arguments [(arrow_function) (function_expression) (class !name)] @nameless)
(return_statement (class !name) @nameless)
(export_statement value: (class !name) @nameless)

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)]) @function
(method_definition name: (_) @name) @function
(abstract_method_signature name: (_) @name) @function
(method_signature name: (_) @name) @function
(_ return_type: (type_annotation (_) @returns))
(required_parameter pattern: (_) @name) @parameter
(optional_parameter pattern: (_) @name) @parameter
(required_parameter type: (_ (_) @type))
(optional_parameter type: (_ (_) @type))

(public_field_definition name: (_) @name) @variable
(public_field_definition type: (_ (_) @type))
(public_field_definition "?" @optional)
(public_field_definition value: [
  (new_expression constructor: (_) @made)
  [(arrow_function) (function_expression)] @callable])
(property_signature name: (_) @name) @variable
(property_signature type: (_ (_) @type))
(property_signature "?" @optional)
(variable_declarator name: (identifier) @name type: (_ (_) @type)) @variable
(variable_declarator name: (identifier) @name value: (new_expression constructor: (_) @made)) @variable
(assignment_expression left: (member_expression object: (this) property: (_) @name)) @own
(assignment_expression
  left: (member_expression object: (this))
  right: [(identifier) @copied (new_expression constructor: (_) @made)])

[(accessibility_modifier) "static" "readonly" "get" "set"] @modifier
(abstract_method_signature "abstract" @modifier)

(call_expression arguments: (_) @call)
(new_expression arguments: (_) @call)
