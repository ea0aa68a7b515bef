; Packages and imports

(package_header (qualified_identifier) @name) @scope.package
(import (qualified_identifier) @path (identifier)? @alias) @import.name
(import "*" @all)
(file_annotation) @value.ignored
(source_file) @scope.file

; Types

(class_declaration "interface" name: (_) @name) @definition.interface
(class_declaration name: (_) @name (enum_class_body)) @definition.enum
((class_declaration name: (_) @name) @definition.class (#set! constructed))
((object_declaration name: (_) @name) @definition.class (#set! singleton))
((companion_object name: (_)? @name) @definition.class
  (#set! singleton) (#set! companion) (#set! alias "Companion"))
(object_literal) @definition.class
(enum_entry . (modifiers)? . (identifier) @name) @definition.case
(type_alias type: (_) @name "=" . (_) @type) @definition.type
[(class_body) (enum_class_body)] @body
(delegation_specifier (user_type) @base)
(delegation_specifier (constructor_invocation (user_type) @base))
(explicit_delegation . (user_type) @base)
(type_parameters (type_parameter) @generic)
(type_parameter (identifier) @name (":" . (_) @type)?) @bind.generic
(type_constraints) @value.ignored

; Functions and properties

(function_declaration name: (_) @name) @definition.function
(function_declaration [(user_type) (nullable_type) (parenthesized_type)] @owner . "." . name: (_))
(function_declaration (function_value_parameters) . ":" . (_) @result)
(function_declaration (function_body) @body)
(function_body "=" . (_) @value)
((secondary_constructor "constructor" @name (block)? @body) @definition.function (#set! constructor))
(constructor_delegation_call "super"? @base) @value.chained
(anonymous_initializer) @scope.code

(property_declaration (multi_variable_declaration) @pattern "=" . (_) @value) @bind.pattern
(property_declaration (variable_declaration (identifier) @name (":" . (_) @result)?)) @definition.property
(property_declaration [(user_type) (nullable_type)] @owner . "." . (variable_declaration))
(property_declaration "var" @variable)
(property_declaration "=" @body . (_) @value)
(property_declaration (property_delegate) @value)
(property_delegate) @value.delegate
(property_declaration [(getter (function_body)) (setter (function_body))] @accessor @body)
(setter (identifier)? @name) @scope.code

[(function_value_parameters) (primary_constructor)] @bind.list
(class_parameter (identifier) @name . ":" . (_) @type) @bind.parameter
(class_parameter ["val" "var"] @field)
(class_parameter "=" . (_) @default)
(function_value_parameters (parameter (identifier) @name . ":" . (_) @type) @bind.parameter)
(function_value_parameters (parameter) @bind.parameter . "=" . (_) @default)
(function_value_parameters (parameter_modifiers) @variadic . (parameter) @bind.parameter
  (#match? @variadic "vararg"))

(modifiers (annotation) @annotation)
((visibility_modifier) @private (#eq? @private "private"))
((member_modifier) @overrides (#eq? @overrides "override"))
((class_modifier) @record (#eq? @record "data"))
(class_parameter (modifiers (parameter_modifier) @variadic))

; Types that are used

(user_type (identifier) @name) @type.named
(user_type (type_arguments (type_projection) @argument) .)
(function_type "->" . (_) @result) @type.function
(function_type (_) @receiver . ".")
(function_type_parameters [(user_type) (nullable_type) (function_type) (parenthesized_type)] @argument)
(function_type_parameters (parameter (_) @argument .))
(nullable_type) @type.nullable
[(variance_modifier) (type_modifiers)] @type.unknown

; Calls

(call_expression . (_) @callee) @value.call
(call_expression (value_arguments (value_argument) @argument))
(call_expression (annotated_lambda (lambda_literal) @trailing))
(call_expression (type_arguments (type_projection) @generic))
(constructor_delegation_call (value_arguments (value_argument) @argument))
(value_argument ((identifier) @label . "=")?) @value.argument
(value_argument (spread_expression) @spread)
(infix_expression . (_) @receiver . (identifier) @name . (_) @argument .) @value.call

((binary_expression left: (_) @receiver operator: "+" right: (_) @argument) @value.call
  (#set! name "plus") (#set! arithmetic))
((binary_expression left: (_) @receiver operator: "-" right: (_) @argument) @value.call
  (#set! name "minus") (#set! arithmetic))
((binary_expression left: (_) @receiver operator: "*" right: (_) @argument) @value.call
  (#set! name "times") (#set! arithmetic))
((binary_expression left: (_) @receiver operator: "/" right: (_) @argument) @value.call
  (#set! name "div") (#set! arithmetic))
((assignment left: (_) @receiver operator: "+=" right: (_) @argument) @value.call
  (#set! name "plusAssign"))
((assignment left: (_) @receiver operator: "-=" right: (_) @argument) @value.call
  (#set! name "minusAssign"))
((unary_expression operator: "-" argument: (_) @receiver) @value.call
  (#set! name "unaryMinus") (#set! arithmetic))
((in_expression left: (_) @argument right: (_) @receiver) @value.call (#set! name "contains"))
((index_expression . (_) @receiver) @value.call (#set! name "get"))
(index_expression "[" (_) @argument)
(assignment left: (index_expression) @target operator: "=" right: (_) @value) @bind.item

; Other values

(navigation_expression . (_) @receiver "::" (identifier) @name) @value.reference
(callable_reference (identifier) @name .) @value.reference
(navigation_expression . (_) @receiver (identifier) @name .) @value.member
(this_expression (identifier)? @label) @value.self
(super_expression (user_type)? @type (identifier)? @label) @value.super
(return_expression label: (_) @value.ignored)
(labeled_expression) @value.same
(identifier) @value.name
(lambda_literal) @value.lambda
(lambda_parameters (_) @pattern)
(anonymous_function) @scope.code
(block) @scope.block

(for_statement [(variable_declaration) (multi_variable_declaration)] @pattern . "in" . (_) @value) @scope.loop
(catch_block (identifier) @name . ":" . (_) @type) @scope.code
(if_expression condition: (_)) @value.if
(when_expression) @value.when
(when_expression (when_subject) @subject)
(is_expression left: (_) @value "!is"? @negated right: (_) @type) @value.test
(as_expression left: (_) @value right: (_) @type) @value.cast
(try_expression (block) @value) @value.same
(binary_expression left: (_) @value operator: "?:" right: (_) @value) @value.same
[(parenthesized_expression) (unary_expression) (annotated_expression)] @value.same

(binary_expression operator: ["&&" "||"]) @value.junction
((binary_expression operator: ["==" "!=" "===" "!==" "<" ">" "<=" ">="]) @value.literal
  (#set! type "boolean"))
([(string_literal) (multiline_string_literal)] @value.literal (#set! type "String"))
((range_expression) @value.literal (#set! type "IntRange"))
((character_literal) @value.literal (#set! type "char"))
((number_literal) @value.literal (#match? @value.literal "L$") (#set! type "long"))
((number_literal) @value.literal (#set! type "int"))
((float_literal) @value.literal (#match? @value.literal "[fF]$") (#set! type "float"))
((float_literal) @value.literal (#set! type "double"))
