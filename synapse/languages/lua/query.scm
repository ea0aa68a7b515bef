; Modules

(function_call
  name: (identifier) @_load (#any-of? @_load "require" "dofile")
  arguments: (arguments . (_) @path)) @import.file
(function_call
  name: (identifier) @_try (#eq? @_try "pcall")
  arguments: (arguments . (identifier) @protected (#eq? @protected "require") . (_) @path)) @import.file

; Busted's tests

(function_call
  name: (identifier) @_group (#any-of? @_group "describe" "context" "insulate" "expose")
  arguments: (arguments . (string content: (_) @name) . (function_definition) @value)) @definition.group
(function_call
  name: (identifier) @test @unnamed (#any-of? @test "it" "test" "spec")
  arguments: (arguments . (string content: (_) @name) . (function_definition) @value)) @definition.step
(function_call
  name: (identifier) @name @unnamed (#match? @name "^((before|after)_each|(lazy_|strict_)?(setup|teardown))$")
  arguments: (arguments . (function_definition) @value .)) @definition.step

; Definitions and bindings

(function_declaration name: (_) @target) @definition.function
(assignment_statement (variable_list name: (_) @target)) @bind.assignment
(assignment_statement (expression_list value: (_) @value)) @bind.assignment
(variable_declaration (variable_list name: (_) @target)) @bind.assignment
(parameters name: (_) @bind.parameter)
(for_numeric_clause name: (_) @name) @bind.variable
(for_generic_clause (variable_list name: (_) @name)) @bind.loop
(for_generic_clause
  (expression_list . (function_call
    name: (identifier) @_pairs (#any-of? @_pairs "pairs" "ipairs")
    arguments: (arguments . (_) @value)))) @bind.loop
(for_statement) @scope.block
(block) @scope.branch

; Values

(function_call
  name: (identifier) @_set (#eq? @_set "setmetatable")
  arguments: (arguments . (_) @value . (_) @metatable)) @value.metatable
(function_call
  name: (identifier) @_assert (#eq? @_assert "assert")
  arguments: (arguments . (_) @value)) @value.same
(function_call
  name: (_) @_insert (#eq? @_insert "table.insert")
  arguments: (arguments . (_) @receiver (_) @value .)) @value.insertion
(function_call name: (_) @callee) @value.call
(function_call arguments: (arguments (_) @argument)) @value.call
(dot_index_expression table: (_) @receiver field: (_) @name) @value.member
(method_index_expression table: (_) @receiver method: (_) @name) @value.member
(bracket_index_expression
  table: (_) @receiver field: (string content: (_) @name (#match? @name "^[A-Za-z_]\\w*$"))) @value.member
(bracket_index_expression table: (_) @receiver field: [(string) (number)]) @value.entry
(bracket_index_expression table: (_) @receiver) @value.item
(table_constructor) @value.table
(function_definition) @value.lambda
(return_statement (expression_list . (_) @value)?) @value.return
(parenthesized_expression) @value.same
(binary_expression left: (_) @value "or" right: (_) @value) @value.same
(binary_expression "and" right: (_) @value) @value.same
([(string) (binary_expression "..")] @value.literal (#set! type "string"))
[(attribute) (goto_statement) (label_statement)] @value.ignored
(identifier) @value.name
