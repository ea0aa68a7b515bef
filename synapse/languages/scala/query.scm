; Packages and imports

(package_clause name: (_) @name body: (_)? @body) @scope.package
(package_object name: (_) @name body: (_)? @body) @scope.package
(import_declaration) @import.name
[(export_declaration) (end_marker) (access_qualifier) (derives_clause)] @value.ignored

; Types

(class_definition name: (_) @name body: (_)? @body) @definition.class
(class_definition "case" @record @constructed)
(trait_definition name: (_) @name body: (_)? @body) @definition.trait
((object_definition name: (_) @name body: (_)? @body) @definition.class (#set! singleton))
(enum_definition name: (_) @name body: (_)? @body) @definition.enum
((full_enum_case name: (_) @name) @definition.class (#set! record) (#set! constructed) (#set! case))
(simple_enum_case name: (_) @name) @definition.case
(type_definition name: (_) @name type: (_)? @type) @definition.type
(type_definition (upper_bound type: (_) @type))
(extends_clause [(type_identifier) (stable_type_identifier) (generic_type) (function_type)] @base)
(extends_clause (compound_type (_) @base))
(self_type ":" . (_) @self)
(self_type . (identifier) @this)
(given_definition name: (_)? @name return_type: (_) @result body: (_)? @value) @definition.given
(extension_definition) @scope.extension
(modifiers "implicit" @implicit)

(type_parameters name: (_) @generic)
(type_parameters [(covariant_type_parameter) (contravariant_type_parameter)] @generic)
(covariant_type_parameter name: (_) @name (upper_bound type: (_) @type)?) @bind.generic
(contravariant_type_parameter name: (_) @name (upper_bound type: (_) @type)?) @bind.generic

; Functions and values

((function_definition name: (_) @_this @name body: (_) @body) @definition.function
  (#eq? @_this "this") (#set! constructor))
(function_definition name: (_) @name return_type: (_)? @result body: (_) @body @value) @definition.function
(function_declaration name: (_) @name return_type: (_)? @result) @definition.function
(val_definition pattern: (identifier) @name type: (_)? @result value: (_) @value @body) @definition.property
(var_definition pattern: (identifier) @name @variable type: (_)? @result value: (_) @value @body) @definition.property
(val_declaration name: (_) @name type: (_) @result) @definition.property
(var_declaration name: (_) @name type: (_) @result) @definition.property
(val_definition pattern: (_) @pattern value: (_) @value) @bind.pattern
(var_definition pattern: (_) @pattern value: (_) @value) @bind.pattern

[(parameters) (class_parameters)] @bind.list
(parameter name: (_) @name type: (_)? @type default_value: (_)? @default) @bind.parameter
(class_parameter name: (_) @name @field type: (_)? @type default_value: (_)? @default) @bind.parameter
(repeated_parameter_type) @variadic
(parameters ["implicit" "using"] @implicit)
(class_parameters ["implicit" "using"] @implicit)
(annotation) @annotation
((modifiers (access_modifier) @private) (#any-of? @private "private" "private[this]"))
(modifiers "override" @overrides)

; Types that are used

((type_identifier) @type.named)
((stable_type_identifier) @type.named)
(generic_type type: (_) @name) @type.named
(generic_type (type_arguments (_) @argument))
(function_type return_type: (_) @result) @type.function
(parameter_types (_) @argument)
(tuple_type (_) @argument) @type.tuple
(singleton_type) @type.singleton
[(structural_type) (match_type) (type_lambda) (projected_type)] @type.unknown

; Calls

(call_expression function: (_) @callee) @value.call
(call_expression arguments: (arguments (_) @argument))
(call_expression arguments: (arguments "using" @implicit))
(call_expression arguments: [(block) (case_block) (colon_argument)] @argument)
(generic_function function: (_) @callee) @value.applied
(generic_function (type_arguments (_) @generic))
(arguments (assignment_expression left: (identifier) @label right: (_) @value) @value.argument)
(vararg . (_) @value @spread) @value.argument
(infix_expression left: (_) @receiver operator: (_) @name right: (_) @argument) @value.infix
((prefix_expression "!") @value.literal (#set! type "boolean"))
(postfix_expression . (_) @receiver (_) @name .) @value.member
(instance_expression) @value.new
(assignment_expression left: (call_expression) @target right: (_) @value) @bind.item

; Other values

((identifier) @value.self (#eq? @value.self "this"))
((identifier) @value.super (#eq? @value.super "super"))
((field_expression value: (_) @label field: (_) @_this) @value.self (#eq? @_this "this"))
(field_expression value: (_) @receiver field: (_) @name) @value.member
[(identifier) (operator_identifier)] @value.name
(wildcard) @value.placeholder
[(lambda_expression) (colon_argument)] @value.lambda
(lambda_expression parameters: [(identifier) (wildcard)] @pattern)
(colon_argument lambda_start: [(identifier) (wildcard)] @pattern)
(bindings (binding) @pattern)
[(case_block) (indented_cases)] @value.cases
(match_expression value: (_) @value body: (_) @body) @value.match
(for_expression body: (_) @body) @value.for
(for_expression "yield" @yields)
[(block) (indented_block)] @scope.block
(if_expression consequence: (_) @value alternative: (_)? @value) @value.same
(try_expression body: (_) @value) @value.same
[(parenthesized_expression) (prefix_expression)] @value.same
(method_value . (_) @value) @value.same
(ascription_expression . (_) @value type: (_) @type) @value.cast
(tuple_expression (_) @element) @value.tuple

([(string) (interpolated_string_expression)] @value.literal (#set! type "String"))
((character_literal) @value.literal (#set! type "char"))
((boolean_literal) @value.literal (#set! type "boolean"))
((null_literal) @value.literal (#set! type "null"))
((integer_literal) @value.literal (#match? @value.literal "[lL]$") (#set! type "long"))
((integer_literal) @value.literal (#set! type "int"))
((floating_point_literal) @value.literal (#match? @value.literal "[fF]$") (#set! type "float"))
((floating_point_literal) @value.literal (#set! type "double"))
