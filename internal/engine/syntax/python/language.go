// Package python owns what is particular to Python in the syntax model.
package python

import (
	"strings"

	grammar "github.com/smacker/go-tree-sitter/python"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// Language describes Python.
func Language() *syntax.Language {
	return &syntax.Language{
		Name:       "Python",
		Extensions: []string{".py"},
		Grammar: cst.NewGrammar(grammar.GetLanguage(), cst.Rules{
			Comments:       []string{"comment"},
			Verbatim:       []string{"string"},
			Whitespace:     []string{"line_continuation"},
			Separators:     []string{";"},
			TrailingCommas: []string{"argument_list", "parameters", "list", "set", "dictionary", "tuple"},
			Directive:      directive.MatchString,
			Doubts:         doubts,
		}),
		Read:          read,
		Docstrings:    docstrings,
		Runtime:       runtime,
		NewLayout:     newLayout,
		OpenNames:     true,
		Sequential:    true,
		CopiesImports: true,
		Public:        func(name string) bool { return !strings.HasPrefix(name, "_") },
		RootClass:     "the built-in object",
		PatchWords:    []string{"patch", "setattr", "delattr", "spy"},
		Implicit:      implicit,
		Quiet:         func(specifier string) bool { return quietModules[syntax.FirstPart(specifier)] },
	}
}

var directive = pattern.Lazy(`^#\s*(type|pragma|cython):`)

// implicit reports whether Python or a test runner acts on a name merely because it is defined.
func implicit(name string) bool {
	return isDunder(name) || hooks[name] || strings.HasPrefix(name, "pytest_")
}

func isDunder(name string) bool {
	return strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
}

// moduleHooks apply to every test of the module that defines them.
var moduleHooks = strings.Fields(`pytestmark __test__ setup_module teardown_module setup_function teardown_function
	setUpModule tearDownModule pytest_generate_tests`)

var hooks = syntax.NewWords(strings.Join(moduleHooks, " ") + ` collect_ignore collect_ignore_glob load_tests setUp tearDown
	setUpClass tearDownClass setup_method teardown_method setup_class teardown_class`)

var quietModules = syntax.NewWords(`__future__ abc argparse ast asyncio base64 bisect builtins calendar cmath codecs
	collections concurrent configparser contextlib contextvars copy csv dataclasses datetime decimal difflib email enum errno
	fnmatch fractions functools gc getpass glob gzip hashlib heapq hmac html http importlib inspect io ipaddress itertools
	json locale logging math mimetypes numbers operator os pathlib pickle platform pprint pytest queue random re secrets
	select shlex shutil signal socket sqlite3 ssl stat statistics string struct subprocess sys tempfile textwrap threading
	time traceback types typing typing_extensions unicodedata unittest urllib uuid warnings weakref xml zipfile zlib`)

var builtins = syntax.NewWords(`abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod
	compile complex delattr dict dir divmod enumerate filter float format frozenset getattr hasattr hash help hex id input int
	isinstance issubclass iter len list locals map max memoryview min next object oct open ord pow print property range repr
	reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip Ellipsis NotImplemented __debug__
	__import__ BaseException Exception ArithmeticError AssertionError AttributeError ConnectionError EOFError
	FileNotFoundError ImportError IndexError IOError KeyError KeyboardInterrupt LookupError ModuleNotFoundError NameError
	NotImplementedError OSError OverflowError PermissionError RuntimeError StopIteration SyntaxError SystemExit TimeoutError
	TypeError UnicodeError ValueError ZeroDivisionError Warning DeprecationWarning RuntimeWarning UserWarning`)
