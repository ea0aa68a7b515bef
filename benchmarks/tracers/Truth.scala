// Scala 3's compiler up to its typer, which then prints the rows that `jvm_truth.py` describes.
import dotty.tools.dotc.{Compiler, Driver}
import dotty.tools.dotc.ast.tpd.*
import dotty.tools.dotc.core.{Contexts, Flags, NameKinds, NameOps, Phases, Symbols}
import Contexts.*, Flags.*, NameOps.*, Symbols.*

object Truth extends Driver:
  override def newCompiler(using Context) = new Compiler:
    override def phases = frontendPhases.take(2) :+ List(Printing())

class Printing extends Phases.Phase:
  def phaseName = "truth"
  override def isRunnable(using Context) = true // even if a dependency is missing
  def run(using Context): Unit = Rows().traverse(ctx.compilationUnit.tpdTree)

class Rows extends TreeTraverser:
  def traverse(tree: Tree)(using Context): Unit = tree match
    case TypeDef(_, template: Template) =>
      define(tree)
      template.parents.foreach(parent)
      (template.constr :: template.body).foreach(traverse)
    case _: DefDef =>
      val method = tree.symbol
      if !method.isOneOf(Accessor | Given) && !method.isPrimaryConstructor then define(tree)
      val holdsCode = method.isAnonymousFunction || method.name.is(NameKinds.DefaultGetterName)
      if holdsCode || !(method.is(Synthetic) && method.owner.isClass) then traverseChildren(tree)
    case _: Import | _: Export =>
    case UnApply(extractor, _, patterns) =>
      site("implied", extractor, extractor.symbol)
      patterns.foreach(traverse)
    case reference: RefTree if reference.isTerm && reference.span.exists =>
      refer(reference)
      traverseChildren(reference)
    case _ => traverseChildren(tree)

  private def refer(tree: RefTree)(using Context): Unit =
    val (target, span) = (tree.symbol, tree.span)
    def kind(isWritten: Boolean) = if isWritten && !span.isZeroExtent then "call" else "implied"
    tree match
      case _ if !target.exists =>
      case Select(made: New, _) =>
        val isNamed = !target.owner.is(Module) && !target.owner.isAnonymousClass
        site(kind(isNamed && !made.span.isZeroExtent), made, target.owner)
      case _ if target.isConstructor => site("implied", tree, target)
      case _ if nameOf(target) == "apply" && target.is(Synthetic) =>
        site(kind(true), tree, target.owner.companionClass)
      case _ if target.is(Method, butNot = Accessor | Synthetic | Given) =>
        val name = nameOf(target)
        val endsInName = textAt(span.end - name.length).startsWith(name)
        site(kind(name == "apply" || endsInName || spells(tree, name)), tree, target)
      case _ => site("implied", tree, target)

  /** A base's constructor runs unnamed, but its arguments are code. */
  private def parent(tree: Tree)(using Context): Unit = tree match
    case Apply(function, arguments) => parent(function); arguments.foreach(traverse)
    case TypeApply(function, _)     => parent(function)
    case Block(statements, last)    => statements.foreach(traverse); parent(last)
    case Select(made: New, _)       => parent(made)
    case _                          => site("implied", tree, tree.tpe.typeSymbol)

  private def define(tree: Tree)(using Context): Unit =
    val written = if tree.symbol.isConstructor then "this" else nameOf(tree.symbol)
    if !tree.symbol.is(Synthetic) && spells(tree, written) then
      println(s"definition\t${place(tree.symbol)}")

  private def site(kind: String, at: Tree, target: Symbol)(using Context): Unit =
    if at.span.exists && target.exists then
      val line = ctx.source.offsetToLine(at.span.point) + 1
      println(s"$kind\t${ctx.source.file.path}\t$line\t${place(target)}")

  private def place(symbol: Symbol)(using Context) =
    if !symbol.span.exists || !symbol.source.exists then s"\t${nameOf(symbol)}\t0"
    else s"${symbol.source.file.path}\t${nameOf(symbol)}\t${symbol.sourcePos.line + 1}"

  private def nameOf(symbol: Symbol)(using Context): String =
    if symbol.isConstructor then nameOf(symbol.owner) else symbol.name.stripModuleClassSuffix.toString

  private def spells(tree: Tree, name: String)(using Context) =
    tree.span.exists && textAt(tree.span.point).stripPrefix("`").startsWith(name)

  private def textAt(offset: Int)(using Context) =
    String(ctx.source.content.slice(offset, offset + 200))
