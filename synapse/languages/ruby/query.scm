; Definitions

(program) @scope.file
(class name: (_) @name) @definition.class
(module name: (_) @name) @definition.trait
(assignment
  left: (constant) @name
  right: (call receiver: (constant) @_maker method: (identifier) @_new) @made
  (#any-of? @_maker "Class" "Struct" "Data") (#any-of? @_new "new" "define")) @definition.class
(superclass (_) @base)
(body_statement
  (call !receiver method: (identifier) @_include arguments: (argument_list) @included)
  (#eq? @_include "include")) @value.body
(singleton_class value: (_) @object) @scope.singleton
(method name: (_) @name body: (_)? @value) @definition.function
(singleton_method object: (_) @object name: (_) @name body: (_)? @value) @definition.function
(alias name: (_) @name alias: (_) @original) @definition.alias
(assignment left: (constant) @name right: (_) @value) @definition.constant
(assignment left: (scope_resolution name: (_) @name) right: (_) @value) @definition.constant
(operator_assignment left: (constant) @name right: (_) @value) @definition.constant

; Variables

(method_parameters (identifier) @bind.parameter)
(lambda_parameters (identifier) @bind.parameter)
(block_parameters (identifier) @bind.parameter)
(optional_parameter name: (_) @name value: (_) @default) @bind.parameter
(keyword_parameter name: (_) @name @keyword value: (_)? @default) @bind.parameter
(hash_splat_parameter "**" @variadic @keyword name: (_)? @name) @bind.parameter
(array_pattern (splat_parameter name: (_) @name) @bind.variable)
(splat_parameter "*" @variadic name: (_)? @name) @bind.parameter
(forward_parameter) @variadic @bind.parameter
(block_parameter name: (_) @name) @bind.block
(destructured_parameter (identifier) @local @bind.variable)

(assignment left: (_) @target right: (_) @value) @bind.assignment
(operator_assignment left: (_) @target @updated right: (_) @value) @bind.assignment
(for pattern: (identifier) @name value: (in (_) @value @each)) @bind.variable
(rescue
  exceptions: (exceptions [(constant) (scope_resolution)] @type)?
  variable: (exception_variable (identifier) @name)) @bind.rescued
(keyword_pattern key: (_) @name !value) @bind.variable
(keyword_pattern value: (identifier) @bind.variable)
(in_clause pattern: (identifier) @bind.variable)
(match_pattern pattern: (identifier) @bind.variable)
(array_pattern (identifier) @bind.variable)
(find_pattern (identifier) @bind.variable)
(as_pattern name: (identifier) @bind.variable)

; Calls

(call receiver: (_)? @receiver method: (_)? @name) @value.call
(call arguments: (argument_list (_) @argument))
(call block: (_) @trailing)
[(block) (do_block) (lambda)] @value.lambda
(argument_list (pair key: [(hash_key_symbol) (simple_symbol)] @label) @value.argument)
([(splat_argument) (hash_splat_argument) (forward_argument)] @value.argument (#set! spread))
(super) @value.call
(yield (argument_list . (_) @value)) @value.yielded
(identifier) @value.name
(element_reference object: (_) @receiver) @value.item
(binary left: (_) @receiver operator: "<<" right: (_) @value) @value.appended

; Other values

(constant) @value.constant
((scope_resolution) @value.constant (#match? @value.constant "^(::)?[A-Z][A-Za-z0-9_:]*$"))
(scope_resolution scope: (_) @receiver name: (_) @name) @value.member
[(instance_variable) (class_variable)] @value.field
(self) @value.self
(return (argument_list . (_) @value .)) @value.return
[(body_statement) (block_body) (begin) (parenthesized_statements)] @value.body
(if
  condition: (call receiver: (identifier) @tested method: (_) @_test arguments: (argument_list (_) @type))
  consequence: (then) @scope.narrowed
  (#any-of? @_test "is_a?" "kind_of?" "instance_of?"))
(case
  value: (identifier) @tested
  (when pattern: (pattern [(constant) (scope_resolution)] @type) body: (then) @scope.narrowed))
[(then) (else) (do)] @scope.branch
(if consequence: (_)? @value alternative: (_)? @value) @value.same
(elsif consequence: (_)? @value alternative: (_)? @value) @value.same
(unless consequence: (_)? @value alternative: (_)? @value) @value.same
(conditional consequence: (_) @value alternative: (_) @value) @value.same
(if_modifier body: (_) @value) @scope.branch
(unless_modifier body: (_) @value) @scope.branch
(case [(when) (else)] @value) @value.same
(when body: (_) @value) @value.same
(binary left: (_) @value operator: ["||" "or"] right: (_) @value) @value.same
(binary operator: ["&&" "and"] right: (_) @value) @value.same
((array . (_)? @element) @value.literal (#set! type "Array"))
([(string_array) (symbol_array)] @value.literal (#set! type "Array"))
((hash) @value.literal (#set! type "Hash"))
([(string) (chained_string) (heredoc_beginning) (simple_symbol) (integer) (float) (regex) (range)]
  @value.literal (#set! type "Object"))
(undef) @value.ignored
