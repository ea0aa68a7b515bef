<?php
// The truth of a PHP project for `benchmarks.sites`: definitions and sites by PHP-Parser, and what
// ran at each site by Xdebug. From the project's root, with Debian's php-parser and php-xdebug:
//
//   php -d xdebug.mode=trace -d xdebug.start_with_request=yes -d xdebug.trace_format=1 \
//       -d xdebug.use_compression=0 -d xdebug.collect_params=0 -d xdebug.output_dir=/tmp \
//       -d xdebug.trace_output_name=tests $(which phpunit)
//   php php.php FOLDER < /tmp/tests.xt > truth.json
//
// Sites are the calls and constructions in FOLDER that spell a name, and that ran. An override that
// ran makes the methods above it right too, and a constructor its class.

require 'PhpParser/autoload.php';

use PhpParser\Node;
use PhpParser\Node\Expr;
use PhpParser\Node\Stmt;

$root = getcwd() . '/';
$parser = (new PhpParser\ParserFactory())->create(PhpParser\ParserFactory::PREFER_PHP7);
$finder = new PhpParser\NodeFinder();
$definitions = $places = $bases = $calls = [];

foreach (explode("\n", trim(shell_exec("git ls-files '*.php'"))) as $file) {
    $names = new PhpParser\NodeTraverser();
    $names->addVisitor(new PhpParser\NodeVisitor\NameResolver());
    $tree = $names->traverse($parser->parse(file_get_contents($file)));
    foreach ($finder->find($tree, fn () => true) as $node) {
        $isDefinition = $node instanceof Stmt\ClassLike || $node instanceof Stmt\Function_
            || $node instanceof Stmt\ClassMethod || $node instanceof Node\Const_ || $node instanceof Stmt\EnumCase;
        if ($isDefinition && $node->name) {
            $definitions[] = place($file, $node);
        }
        if ($node instanceof Stmt\Function_) {
            $places["$node->namespacedName"] = place($file, $node);
        } elseif ($node instanceof Stmt\ClassLike && $node->name) {
            $class = "$node->namespacedName";
            $places[$class] = place($file, $node);
            $traits = array_column($node->getTraitUses(), 'traits');
            $above = [$node->extends ?? [], $node->implements ?? []];
            $bases[$class] = array_map('strval', array_merge(...$traits, ...array_map('listed', $above)));
            foreach ($node->getMethods() as $method) {
                $places["$class::$method->name"] = place($file, $method);
            }
        } elseif ($node instanceof Expr\CallLike && str_starts_with($file, $argv[1])) {
            $calls[] = [$file, $node];
        }
    }
}

$ran = [];  // by file and line
while ($line = fgets(STDIN)) {
    $row = explode("\t", $line);
    if (($row[2] ?? '') === '0' && str_starts_with($row[8], $root)) {
        $ran[substr($row[8], strlen($root))][(int) $row[9]][str_replace('->', '::', $row[5])] = true;
    }
}

$sites = [];
foreach ($calls as [$file, $call]) {
    $named = $call instanceof Expr\New_ ? $call->class : $call->name;
    if (!($named instanceof Node\Name || $named instanceof Node\Identifier)) {
        continue;
    }
    $name = $named instanceof Node\Name ? $named->getLast() : $named->name;
    $there = array_keys(($ran[$file][$named->getLine()] ?? []) + ($ran[$file][$call->getEndLine()] ?? []));
    $wanted = $call instanceof Expr\New_ ? '__construct' : $name;
    $callees = array_filter($there, fn ($callee) => preg_match("/(^|\\W)$wanted$/", $callee));
    if (!$callees || ($call instanceof Expr\New_ && $named->isSpecialClassName())) {
        continue;
    }
    $targets = $also = [];
    foreach ($call instanceof Expr\New_ ? ["$named"] : $callees as $callee) {
        [$class, $method] = explode('::', $callee) + [1 => ''];
        $keys = $method ? array_map(fn ($each) => "$each::$method", lineage($class, $bases)) : [$callee];
        $found = array_values(array_filter(array_map(fn ($key) => $places[$key] ?? null, $keys)));
        array_push($targets, ...array_slice($found, 0, 1));
        array_push($also, ...array_slice($found, 1));
    }
    // A mock or generated code ran, of whose ancestors nothing is known.
    $isUnknown = fn ($callee) => str_contains($callee, '::') && !isset($places[strtok($callee, ':')])
        && !class_exists(strtok($callee, ':'));
    if ($targets || !array_filter($callees, $isUnknown)) {
        $sites[] = [$file, $named->getLine(), $name, unique($targets), unique($also)];
    }
}
$commit = trim(shell_exec('git rev-parse --short HEAD'));
$method = "PHP-Parser, and an Xdebug trace of the tests, at commit $commit";
echo json_encode(['corpus' => '.', 'method' => $method, 'definitions' => $definitions, 'sites' => $sites]);

function place(string $file, Node $definition): array
{
    return [$file, "$definition->name", $definition->name->getLine()];
}

function lineage(string $class, array $bases): array
{
    return array_merge([$class], ...array_map(fn ($base) => lineage($base, $bases), $bases[$class] ?? []));
}

function unique(array $places): array
{
    return array_values(array_unique($places, SORT_REGULAR));
}

function listed(array|Node $names): array
{
    return is_array($names) ? $names : [$names];
}
