; Namespaces and imports

(namespace_definition name: (_)? @name) @scope.package
(namespace_use_clause [(name) (qualified_name)] @path . "as" alias: (_) @alias) @import.name
(namespace_use_clause [(name) (qualified_name)] @path !alias) @import.name
(namespace_use_declaration
  (namespace_name) @path
  (namespace_use_group (namespace_use_clause) @import.name))
[(require_expression) (require_once_expression) (include_expression) (include_once_expression)] @import.file

; Definitions

(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(anonymous_class) @definition.class
(base_clause [(name) (qualified_name)] @base)
(class_interface_clause [(name) (qualified_name)] @base)
(use_declaration [(name) (qualified_name)] @mixin)
(use_instead_of_clause . (class_constant_access_expression . (_) @type (name) @method .)) @bind.adapted
(use_as_clause . (class_constant_access_expression . (_) @type (name) @method .) (name) @alias .) @bind.adapted
(use_as_clause . (name) @method (name) @alias .) @bind.adapted

(function_definition name: (_) @name @global return_type: (_)? @result body: (_) @body) @definition.function
(method_declaration name: (_) @name return_type: (_)? @result body: (_)? @body) @definition.function
(method_declaration (static_modifier) @static)
(method_declaration (visibility_modifier) @private (#eq? @private "private"))
(attribute_list) @annotation

(const_element . (name) @name (_) @value) @definition.constant
(enum_case name: (_) @name @case) @definition.constant
(function_call_expression
  function: (name) @global (#eq? @global "define")
  arguments: (arguments . (argument (_ . (string_content) @name .)) . (argument) @value)) @definition.constant

; Pest's tests

(function_call_expression
  function: (name) @_test @unnamed (#any-of? @_test "it" "test")
  arguments: (arguments
    . (argument [(string) (encapsed_string)] @title)
    . (argument [(anonymous_function) (arrow_function)] @body))) @definition.pest

; Variables

(property_declaration
  type: (_)? @type
  (property_element name: (_) @name default_value: (_)? @value) @bind.variable)
(simple_parameter type: (_)? @type name: (_) @name default_value: (_)? @default) @bind.parameter
(variadic_parameter type: (_)? @type name: (_) @name @variadic) @bind.parameter
(property_promotion_parameter
  type: (_)? @type name: (_) @name @field default_value: (_)? @default) @bind.parameter
(assignment_expression left: (subscript_expression . (_) @target) right: (_) @value) @bind.element
(assignment_expression left: (list_literal (variable_name) @name) right: (_) @value) @bind.variable
(assignment_expression left: (_) @target right: (_) @value) @bind.assignment
(reference_assignment_expression left: (_) @target right: (_) @value) @bind.assignment
(augmented_assignment_expression left: (_) @target operator: "??=" right: (_) @value) @bind.assignment
(static_variable_declaration name: (_) @name value: (_)? @value) @bind.variable
(foreach_statement . (_) @value @each . (variable_name) @name) @bind.variable
(foreach_statement . (_) @value @each . (pair (variable_name) @name .)) @bind.variable
(catch_clause type: (_) @type name: (_) @name) @bind.variable
((comment) @bind.documented (#match? @bind.documented "@var"))
[(if_statement) (else_clause) (else_if_clause) (case_statement) (while_statement)] @scope.branch

; Types

((named_type) @type.self (#any-of? @type.self "self" "static"))
(object_creation_expression . (name) @type.self (#any-of? @type.self "self" "static"))
(binary_expression right: (name) @type.self (#any-of? @type.self "self" "static"))
((named_type) @type.unknown (#match? @type.unknown "^\\\\?Closure$"))
[(primitive_type) (bottom_type)] @type.unknown
(attribute . [(name) (qualified_name)] @type) @value.cast

; Functions that are named, but not called

(function_call_expression function: (_) @name (arguments (variadic_placeholder))) @value.name
(member_call_expression object: (_) @receiver name: (name) @name (arguments (variadic_placeholder))) @value.member
(scoped_call_expression scope: (_) @receiver name: (name) @name (arguments (variadic_placeholder))) @value.member
(array_creation_expression
  . (array_element_initializer . (_) @receiver .)
  . (array_element_initializer . (_ . (string_content) @name .) .) .
  (#match? @receiver "^\\$this$|::class$")) @value.member

; Calls

(function_call_expression function: [(name) (qualified_name)] @name) @value.call
(function_call_expression function: (_) @callee) @value.call
(member_call_expression object: (_) @receiver name: (name) @name) @value.call
(nullsafe_member_call_expression object: (_) @receiver name: (name) @name) @value.call
(scoped_call_expression scope: (_) @receiver name: (name) @name) @value.call
(object_creation_expression (anonymous_class)) @value.same
(object_creation_expression . [(name) (qualified_name)] @type) @value.new
(object_creation_expression . (variable_name) @callee) @value.call
(arguments (argument) @argument)
(argument name: (_)? @label) @value.argument
(argument (variadic_unpacking) @spread)

; Other values

((variable_name) @value.self (#eq? @value.self "$this"))
((relative_scope) @value.super (#eq? @value.super "parent"))
(relative_scope) @value.self
(variable_name) @value.name @local
((member_access_expression object: (_) @receiver name: (name) @name) @value.member (#set! prefix "$"))
((nullsafe_member_access_expression object: (_) @receiver name: (name) @name) @value.member
  (#set! prefix "$"))
(scoped_property_access_expression scope: (_) @receiver name: (_) @name) @value.member
(class_constant_access_expression . (_) @value (name) @_class . (#eq? @_class "class")) @value.same
(class_constant_access_expression . (_) @receiver (name) @name .) @value.member
(scoped_call_expression scope: [(name) (qualified_name)] @value.name)
(scoped_property_access_expression scope: [(name) (qualified_name)] @value.name)
(class_constant_access_expression . [(name) (qualified_name)] @value.name)
((primary_expression/name) @value.name (#not-match? @value.name "^__"))
(anonymous_function return_type: (_)? @result) @value.lambda
(arrow_function return_type: (_)? @result body: (_) @value) @value.lambda
(return_statement) @value.return
(subscript_expression . (_) @receiver) @value.item
((array_creation_expression (array_element_initializer (object_creation_expression) @element .))
  @value.literal (#set! type "array"))
[(parenthesized_expression) (clone_expression)] @value.same
(conditional_expression body: (_) @value alternative: (_) @value) @value.same
(conditional_expression condition: (_) @value !body alternative: (_) @value) @value.same
(binary_expression left: (_) @value operator: "??" right: (_) @value) @value.same
(match_expression (match_block (_ return_expression: (_) @value))) @value.same
(binary_expression left: (_) @value operator: "instanceof" right: (_) @type) @value.test
(unary_op_expression (binary_expression operator: "instanceof" @negated) @value.test)
(unary_op_expression (parenthesized_expression (binary_expression operator: "instanceof" @negated) @value.test))
