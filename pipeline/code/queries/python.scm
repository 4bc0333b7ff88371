(class_definition name: (_) @name) @class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(class_definition superclasses: (argument_list (keyword_argument value: (_) @modifier)))
(decorator (_) @before)

(function_definition name: (_) @name) @function
(function_definition return_type: (_) @returns)
(parameters [(identifier) (list_splat_pattern) (dictionary_splat_pattern)] @parameter @name)
(typed_parameter . (_) @name type: (_) @type) @parameter
(parameters (default_parameter name: (_) @name) @parameter)
(typed_default_parameter name: (_) @name type: (_) @type) @parameter

(assignment left: (identifier) @name) @variable
(assignment
  left: (attribute object: (identifier) @_object attribute: (_) @name)
  (#eq? @_object "self")) @own
(assignment
  left: (pattern_list (attribute object: (identifier) @_object attribute: (_) @name) @own)
  (#eq? @_object "self"))
(assignment type: (_) @type)
(assignment right: [
  (identifier) @copied
  (call function: (_) @made)
  (await (call function: (_) @made))
  (boolean_operator [(identifier) @copied (call function: (_) @made)])
  (conditional_expression . [(identifier) @copied (call function: (_) @made)])
  (conditional_expression [(identifier) @copied (call function: (_) @made)] .)
  (list . (call function: (_) @made @many))
  (list_comprehension body: (call function: (_) @made @many))])
(as_pattern (call function: (_) @made) alias: (_) @name) @variable

; Django says a field's type in a call.
(assignment
  right: (call
    function: (_) @_field
    arguments: [
      (argument_list . [(identifier) (attribute) (string)] @type)
      (argument_list . (keyword_argument name: (_) value: [(identifier) (attribute) (string)] @type))])
  (#match? @_field "(ForeignKey|OneToOneField|ManyToManyField)$"))
(assignment right: (call function: (_) @many) (#match? @many "ManyToManyField$"))
(assignment
  right: (call arguments: (argument_list (keyword_argument name: (_) @optional value: (true))))
  (#eq? @optional "null"))

(import_statement name: (dotted_name) @import @module)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias) @import)
(import_from_statement module_name: (_) @module) @import
(import_from_statement name: (dotted_name) @binding @name)
(import_from_statement name: (aliased_import name: (_) @name alias: (_) @alias) @binding)
(wildcard_import) @all
(if_statement condition: (_) @_test (#match? @_test "^__name__ ==")) @demo

(call arguments: (_) @call)
