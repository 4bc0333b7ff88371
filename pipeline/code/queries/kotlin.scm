(package_header (qualified_identifier) @package)
(import (qualified_identifier) @path) @import
(import "as" (identifier) @alias)
(import "*" @all)

(class_declaration "class" name: (_) @name) @class
(class_declaration "interface" name: (_) @name) @interface
(object_declaration name: (_) @name) @class
(type_parameter (identifier) @generic)
(companion_object) @statics
(enum_entry (identifier) @literal)
(delegation_specifier [
  (user_type) @base
  (constructor_invocation (user_type) @base)
  (explicit_delegation . (user_type) @base)])
(modifiers (_) @modifier)
[(object_literal) (lambda_literal) (anonymous_function) (anonymous_initializer) (function_type)
 (getter) (setter)] @nameless
(enum_entry (class_body) @nameless)

(function_declaration name: (_) @name) @function
(secondary_constructor "constructor" @name) @function
(function_declaration (function_value_parameters) [(user_type) (nullable_type) (function_type)] @returns)
(parameter . (identifier) @name . (_) @type) @parameter
(class_parameter (identifier) @name . ":" . (_) @type) @parameter
(class_parameter ["val" "var"] @modifier)

(property_declaration (variable_declaration . (identifier) @name)) @variable
(property_declaration (variable_declaration (identifier) . (_) @type))
(property_declaration (variable_declaration) @computed (getter))
(property_declaration "=" . [(identifier) @copied (call_expression . (_) @made)])
(property_declaration "=" . (call_expression (type_arguments) @arguments))
(property_delegate (call_expression (annotated_lambda (lambda_literal (call_expression . (_) @lazily) .))))

(call_expression (value_arguments) @call)
