(function_definition name: (_) @name body: (_) @body) @definition.function

(command
  name: (command_name) @verb (#any-of? @verb "source" "." "load")
  . argument: (_) @path) @import.file
(command name: (command_name) @name) @value.call
(command argument: (_) @argument) @value.call

(declaration_command ["local" "declare" "typeset"] @local) @bind.declaration
(variable_assignment name: (_) @name value: (_)? @value) @bind.assignment
(for_statement variable: (_) @name . value: (_)? @value) @bind.loop
(variable_name) @value.name
