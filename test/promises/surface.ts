// What programs can call or read, as lines that show any change from one release to the next.
import { Command } from 'commander';
import ts from 'typescript';
import { Exit, register } from '../../src/cli/command.js';
import { COMMANDS } from '../../src/cli/commands/index.js';

const ENTRY = 'src/engine/index.ts';

export function commandLines() {
  const program = new Command();
  for (const command of COMMANDS) register(program, command);
  const named = program.commands.flatMap((one) =>
    one.commands.length === 0
      ? [[one.name(), one] as const]
      : one.commands.map((sub) => [`${one.name()} ${sub.name()}`, sub] as const),
  );
  const commands = named.flatMap(([name, command]) => [
    `${name} ${command.usage()}`,
    ...command.options.flatMap(({ flags, mandatory, argChoices = [], long, defaultValue }) => [
      `${name} ${flags}${mandatory ? ' required' : ''}`,
      ...argChoices.map(
        (choice) => `${name} ${long} ${choice}${choice === defaultValue ? ' by default' : ''}`,
      ),
    ]),
  ]);
  return [...commands, ...Object.entries(Exit).map(([meaning, code]) => `exit ${code} ${meaning}`)];
}

/** A declaration as it is written, on one line, without its body or its comments. */
function written(node: ts.Node) {
  const head = ts.isFunctionDeclaration(node)
    ? ts.factory.createCallSignature(node.typeParameters, node.parameters, node.type)
    : ts.isVariableDeclaration(node)
      ? (node.type ?? ts.factory.createIdentifier('constant'))
      : node;
  return ts
    .createPrinter({ removeComments: true })
    .printNode(ts.EmitHint.Unspecified, head, node.getSourceFile())
    .replace(/\s+/g, ' ')
    .replace(/;$/, '');
}

const AS_WRITTEN =
  ts.TypeFormatFlags.NoTruncation |
  ts.TypeFormatFlags.UseSingleQuotesForStringLiteralType |
  ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;

/** An option's type comes from its table, so it is shown as that table's entry states it. */
function optionLine(member: ts.Symbol, checker: ts.TypeChecker) {
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(member));
  const text = checker.typeToString(type, undefined, AS_WRITTEN);
  const numbers = /^[\d |]+$/.test(text) && text.split(' | ').sort((a, b) => Number(a) - Number(b));
  return `${member.name}?: ${numbers ? numbers.join(' | ') : text}`;
}

function membersOf(type: ts.Type, checker: ts.TypeChecker): string[] {
  if (type.isStringLiteral()) return [`"${type.value}"`];
  if (type.isUnion()) return type.types.flatMap((one) => membersOf(one, checker));
  if (type.flags & ts.TypeFlags.String) return ['string'];
  return type
    .getProperties()
    .filter((member) => !member.getJsDocTags().some(({ name }) => name === 'internal'))
    .flatMap((member) => {
      const [node] = member.declarations ?? [];
      if (!node || ts.isPropertyAssignment(node)) return [optionLine(member, checker)];
      return node.getSourceFile().isDeclarationFile ? [] : [written(node)];
    });
}

export function apiLines() {
  const program = ts.createProgram([ENTRY], {
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    lib: ['lib.es2023.d.ts'],
    types: [],
    strict: true,
  });
  const checker = program.getTypeChecker();
  const entry = checker.getSymbolAtLocation(program.getSourceFile(ENTRY)!)!;
  return checker.getExportsOfModule(entry).flatMap((exported) => {
    const isAlias = exported.flags & ts.SymbolFlags.Alias;
    const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
    const members =
      symbol.flags & ts.SymbolFlags.Type
        ? membersOf(checker.getDeclaredTypeOfSymbol(symbol), checker)
        : [written(symbol.valueDeclaration!)];
    return members.map((member) => `${exported.name} ${member}`);
  });
}
