# The truth for `benchmarks.sites`, from Ruby's own parser and from the calls that tests make.
#
#   ROOT=lib CORPUS=spec OUT=truth.json ruby -r ./benchmarks/tracers/ruby.rb -I lib TEST...
#
# A site is a call under ROOT that is written with a name, `super` included, and that ran. So
# operators are none, nor is what `send` or `&:name` calls.
require "json"
require "ripper"
require "set"

class Truth
  CALLS = { call: 3, command_call: 3, field: 3, fcall: 1, vcall: 1, command: 1 }.freeze
  NAMED = { def: 1, defs: 3, class: 1, module: 1 }.freeze
  METHOD = Module.instance_method(:instance_method)
  NAME = Module.instance_method(:name)

  def initialize(root)
    @root = File.join(File.realpath(root), "")
    @definitions, @aliases, @delegators, @written, @ran, @listed = [], [], [], Set.new, {}, {}
    Dir.glob("**/*.rb", base: @root).sort.each do |file|
      source = File.read(@root + file, encoding: "utf-8")
      read(Ripper.sexp(source), file)
      Ripper.lex(source).each do |(line, _), kind, text|
        @written << [file, line, "super"] if kind == :on_kw && text == "super"
      end
    end
    @names = @written.to_set { |_, _, name| name.to_sym }
  end

  def record(event)
    name = event.callee_id
    return unless event.event == :call || @names.include?(name)

    place = caller_locations(event.event == :call ? 3 : 2, 1).first
    return unless place&.path&.start_with?(@root)

    site = [place.path.delete_prefix(@root), place.lineno, name.to_s]
    site[2] = "super" if !@written.include?(site) && place.base_label == name.to_s
    return unless @written.include?(site)

    made = event.self if name == :new && event.event == :c_call && Class === event.self
    (@ran[site] ||= Set.new.compare_by_identity) << (made || event.defined_class)
    (@callees ||= {})[site] = name
  end

  def to_h
    sites = @ran.sort_by(&:first).map do |site, owners|
      name = @callees[site]
      targets = owners.flat_map { |owner| name == :new ? made(owner) : defined(owner, name) }
      bases = owners.grep(Module).flat_map(&:ancestors).flat_map { |base| defined(base, name) }
      also = bases + (targets.empty? ? [] : @aliases.select { |_, other, _| other == name.to_s })
      [*site, targets.uniq.sort, (also - targets).uniq.sort]
    end
    method = "Ripper and TracePoint of Ruby #{RUBY_VERSION}"
    { corpus: ENV.fetch("CORPUS"), method:, definitions: @definitions, sites: }
  end

  private

  def read(node, file)
    return unless node.is_a?(Array)

    kind = node.first
    if CALLS.key?(kind) && (token = node[CALLS[kind]]).is_a?(Array)
      name = kind == :field ? "#{token[1]}=" : token[1]
      @written << [file, token[2][0], name]
      read_macro(name, token[2][0], tokens(node[2]), file) if kind == :command
    elsif NAMED.key?(kind)
      @definitions << place(file, last_token(node[NAMED[kind]]))
    elsif kind == :assign && (token = last_token(node[1])) && token[0] == :@const
      @definitions << place(file, token) if %i[var_field const_path_field].include?(node[1][0])
    elsif kind == :alias
      @aliases << place(file, first_token(node[1]))
    end
    node.each { |child| read(child, file) }
  end

  # Ruby places an attribute on its macro's first line, and a delegator in Forwardable's source.
  def read_macro(macro, line, arguments, file)
    places = arguments.map { |token| place(file, token) }
    @aliases << places.first if macro == "alias_method"
    @delegators.concat(places) if macro.start_with?("def_delegator")
    places.each { |_, name, own| @listed[[file, name, line]] = own } if macro.start_with?("attr")
  end

  def tokens(node)
    return [] unless node.is_a?(Array)

    node.first.is_a?(Symbol) && node.first.start_with?("@") ? [node] : node.flat_map { tokens(_1) }
  end

  def first_token(node) = tokens(node).first
  def last_token(node) = tokens(node).last
  def place(file, token) = [file, token[1], token[2][0]]

  # A class that is reopened has several definitions, and each is right.
  def made(owner)
    return defined(owner, :new) if owner.singleton_class?

    written_in(owner, @definitions, NAME.bind_call(owner)&.split("::")&.last)
  end

  # The places with this name that are in one of the files of a class.
  def written_in(owner, places, wanted)
    name = NAME.bind_call(owner)
    path, = name && !name.start_with?("#") && Object.const_source_location(name)
    methods = [*owner.instance_methods(false), *(:initialize if Class === owner)]
    homes = [path, *methods.map { METHOD.bind_call(owner, _1).source_location&.first }]
    places.select { |file, own, _| own == wanted && homes.include?(@root + file) }
  rescue NameError
    []
  end

  def defined(owner, name)
    method = METHOD.bind_call(owner, name)
    method = method.super_method while method && owner.ancestors.index(method.owner).to_i < owner.ancestors.index(owner)
    path, line = method&.source_location
    return written_in(owner, @delegators, name.to_s) if path&.end_with?("/forwardable.rb")
    return [] unless path&.start_with?(@root)

    file, own = path.delete_prefix(@root), method.original_name.to_s
    [[file, own, @listed.fetch([file, own.chomp("="), line], line)]]
  rescue NameError
    []
  end
end

truth = Truth.new(ENV.fetch("ROOT"))
trace = TracePoint.new(:call, :c_call) { |event| truth.record(event) }
tracing = Process.pid
at_exit do
  trace.disable
  File.write(ENV.fetch("OUT"), JSON.generate(truth.to_h)) if Process.pid == tracing
end
trace.enable
