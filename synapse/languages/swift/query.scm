; Types

(import_declaration (identifier . (simple_identifier) @name)) @import.module
(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner) @scope.extension
(protocol_declaration name: (type_identifier) @name body: (_) @body) @definition.interface
(inheritance_specifier inherits_from: (_) @base)
(typealias_declaration (type_identifier) @name (_) @type .) @definition.type
(associatedtype_declaration (type_identifier) @name) @definition.type
(associatedtype_declaration (user_type) @type)
(type_parameters (type_parameter) @generic)
(type_parameter . (type_identifier) @name (_)? @type) @bind.generic
(type_constraint (_ (identifier . (simple_identifier) @name .) (_) @type .) @bind.generic)
(type_constraint [(inheritance_constraint (identifier . (simple_identifier) .))
                  (equality_constraint (identifier . (simple_identifier) .))] @generic)
(enum_entry) @definition.cases

; Functions, and the properties that run code

(function_declaration) @definition.function
(protocol_function_declaration) @definition.function
(macro_declaration (simple_identifier) @name) @definition.function
(init_declaration "init" @name) @definition.function
(deinit_declaration "deinit" @name) @definition.function
(subscript_declaration "subscript" @name) @definition.function
[(function_body) (protocol_property_requirements)] @body
(subscript_declaration (computed_property) @body)
((property_declaration
  (pattern (simple_identifier) @name)
  [(computed_property) (willset_didset_block)] @body) @definition.function (#set! getter))
((property_declaration
  (modifiers (property_behavior_modifier)) (pattern (simple_identifier) @name)) @definition.function
  (#set! getter))
((protocol_property_declaration (pattern (simple_identifier) @name)) @definition.function
  (#set! getter))
(modifiers (attribute) @annotation)
((property_modifier) @static (#any-of? @static "static" "class"))
((visibility_modifier) @private (#any-of? @private "private" "fileprivate"))
((attribute (user_type) @_name) @entry (#match? @_name "^(main|(UI|NS)ApplicationMain)$"))
((attribute (user_type) @_name) @test (#eq? @_name "Test"))
((attribute) @deprecated (#match? @deprecated "^@available.*deprecated"))

; Variables

(source_file
  (property_declaration (value_binding_pattern "let") . (pattern . (simple_identifier) @name))
  @definition.constant)
(source_file (property_declaration (pattern . (simple_identifier) @name)) @definition.variable)
((property_declaration
  (modifiers (property_modifier) @_static) (value_binding_pattern "let")
  . (pattern . (simple_identifier) @name)) @definition.constant (#eq? @_static "static"))
(property_declaration) @bind.declaration
(property_declaration value: (_) @value)
(type_annotation (_) @type .)
(lambda_function_type "->" . (_) @result)
(parameter external_name: (_)? @label name: (simple_identifier) @name (_) @type .) @bind.parameter
(parameter "..." @variadic)
(subscript_declaration (parameter !external_name) @bind.parameter (#set! label "_"))
(lambda_parameter name: (simple_identifier) @name) @bind.parameter
(lambda_parameter ":" (_) @type .)
(capture_list_item name: (simple_identifier) @name value: (_) @value) @bind.variable
[(if_statement) (guard_statement) (while_statement)] @bind.conditions
[(for_statement) (switch_entry) (catch_block)] @bind.match
[(do_statement) (repeat_while_statement)] @scope.block

; Spelled types

(user_type (type_identifier) @name) @type.named
(type_arguments (_) @argument)
((array_type (_) @argument) @type.named (#set! type "Array"))
((dictionary_type (_) @argument) @type.named (#set! type "Dictionary"))
(function_type (_) @result .) @type.function
(function_type params: (tuple_type (tuple_type_item (_) @argument .))) @type.function
(tuple_type (tuple_type_item (_) @argument .)) @type.tuple

; Values

(call_expression) @value.call
(constructor_expression constructed_type: (_) @type) @value.new
(macro_invocation (simple_identifier) @name) @value.call
(value_arguments (value_argument) @argument)
(call_suffix (lambda_literal) @trailing)
(constructor_suffix (lambda_literal) @trailing)
(value_argument name: (_)? @label) @value.argument
((navigation_expression target: (_) @value (navigation_suffix (simple_identifier) @name))
  @value.same (#eq? @name "self"))
(navigation_expression target: (_) @receiver (navigation_suffix (simple_identifier) @name)) @value.member
(prefix_expression "." (simple_identifier) @name) @value.implied
(self_expression) @value.self
(super_expression) @value.super
[(directive) (attribute) (value_argument_label) (tuple_type_item)] @value.ignored
(tuple_expression name: (_) @value.ignored)
(call_suffix name: (_) @value.ignored)
(simple_identifier) @value.name
(lambda_literal) @value.lambda
(lambda_literal (statements . (_) @value .))
(control_transfer_statement "return") @value.return
[(try_expression) (await_expression) (directly_assignable_expression)] @value.same
(postfix_expression target: (_) @value (bang)) @value.same
(prefix_expression "&") @value.same
[(additive_expression) (multiplicative_expression) (prefix_expression)] @value.operation
(nil_coalescing_expression value: (_) @value if_nil: (_) @value) @value.same
(ternary_expression if_true: (_) @value if_false: (_) @value) @value.same
([(comparison_expression) (equality_expression) (conjunction_expression) (disjunction_expression)]
  @value.literal (#set! type "Bool"))
(as_expression expr: (_) @value (_) @type .) @value.cast
(check_expression (_) @type .) @value.cast
(tuple_expression value: (_) @element) @value.tuple
((array_literal . (_)? @element) @value.literal (#set! type "Array"))
((dictionary_literal) @value.literal (#set! type "Dictionary"))
([(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @value.literal
  (#set! type "String"))
([(range_expression) (open_start_range_expression) (open_end_range_expression) (fully_open_range)]
  @value.literal (#set! type "Range"))
((integer_literal) @value.literal (#set! type "Int"))
((real_literal) @value.literal (#set! type "Double"))
((boolean_literal) @value.literal (#set! type "Bool"))
