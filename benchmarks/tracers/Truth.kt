// A plugin for kotlinc that prints the rows which `jvm_truth.py` describes, and ends the compiler.
@file:OptIn(ExperimentalCompilerApi::class, UnsafeDuringIrConstructionAPI::class)

import org.jetbrains.kotlin.backend.common.extensions.*
import org.jetbrains.kotlin.compiler.plugin.*
import org.jetbrains.kotlin.config.CompilerConfiguration
import org.jetbrains.kotlin.ir.IrElement
import org.jetbrains.kotlin.ir.declarations.*
import org.jetbrains.kotlin.ir.expressions.*
import org.jetbrains.kotlin.ir.symbols.UnsafeDuringIrConstructionAPI
import org.jetbrains.kotlin.ir.types.classOrNull
import org.jetbrains.kotlin.ir.util.*
import org.jetbrains.kotlin.ir.visitors.*

class Truth : CompilerPluginRegistrar(), IrGenerationExtension {
    override val pluginId = "truth"
    override val supportsK2 = true

    override fun ExtensionStorage.registerExtensions(configuration: CompilerConfiguration) =
        IrGenerationExtension.registerExtension(this@Truth)

    override fun generate(moduleFragment: IrModuleFragment, pluginContext: IrPluginContext) {
        moduleFragment.files.forEach { it.acceptVoid(Rows(it)) }
        System.out.flush()
        Runtime.getRuntime().halt(0)
    }
}

class Rows(private val file: IrFile) : IrVisitorVoid() {
    override fun visitElement(element: IrElement) = element.acceptChildrenVoid(this)

    override fun visitDeclaration(declaration: IrDeclarationBase) {
        val isDefinition = when (declaration) {
            is IrClass -> !declaration.isEnumEntry && declaration.name.asString() != "Companion"
            is IrProperty -> declaration.parent is IrFile
            is IrConstructor -> !declaration.isPrimary
            else -> declaration is IrFunction || declaration is IrTypeAlias
        }
        val isWritten = declaration.origin in WRITTEN
        if (isDefinition && isWritten && !nameOf(declaration).startsWith("<")) {
            println("definition\t${place(declaration)}")
        }
        val isGenerated = !isWritten && declaration is IrFunction && declaration.parent is IrClass
        if (!isGenerated) visitElement(declaration)
    }

    override fun visitFunctionAccess(expression: IrFunctionAccessExpression) {
        val function = expression.symbol.owner
        val method = function as? IrSimpleFunction
        val declared = method?.run { resolveFakeOverride() ?: collectRealOverrides().first() } ?: function
        val property = (declared as? IrSimpleFunction)?.correspondingPropertySymbol?.owner
        val isNamed = expression.origin == null || expression.origin == IrStatementOrigin.INVOKE
        when {
            expression is IrConstructorCall -> site("call", expression, function.parentAsClass)
            function is IrConstructor -> {
                site("implied", expression, function)
                site("implied", expression, function.parentAsClass)
            }
            property != null -> site("implied", expression, property)
            isNamed && declared.origin in WRITTEN -> site("call", expression, declared)
            else -> site("implied", expression, declared)
        }
        visitElement(expression)
    }

    override fun visitTypeOperator(expression: IrTypeOperatorCall) {
        if (expression.operator == IrTypeOperator.SAM_CONVERSION) {
            expression.typeOperand.classOrNull?.let { site("implied", expression, it.owner) }
        }
        visitElement(expression)
    }

    private fun site(kind: String, at: IrElement, target: IrDeclaration) {
        if (at.startOffset < 0 || nameOf(target).startsWith("<")) return
        println("$kind\t${file.path}\t${lineOf(file, at)}\t${place(target)}")
    }
}

private val WRITTEN = setOf(IrDeclarationOrigin.DEFINED, IrDeclarationOrigin.LOCAL_FUNCTION)

private fun nameOf(declaration: IrDeclaration): String =
    if (declaration is IrConstructor) nameOf(declaration.parentAsClass)
    else (declaration as? IrDeclarationWithName)?.name?.asString() ?: "<unnamed>"

private fun lineOf(file: IrFile, element: IrElement) =
    file.fileEntry.getLineNumber(element.startOffset) + 1

private fun place(declaration: IrDeclaration): String {
    val file = declaration.fileOrNull
    return "${file?.path}\t${nameOf(declaration)}\t${file?.let { lineOf(it, declaration) } ?: 0}"
}
