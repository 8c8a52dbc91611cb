package python

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

const importsByName = "imports by a computed name"

var runtime = &syntax.Runtime{
	Observe: observe,
	Harmless: syntax.NewWords(`__future__ abc collections.Counter collections.OrderedDict collections.defaultdict collections.deque
		collections.namedtuple dataclasses datetime decimal enum fractions functools itertools json.dumps json.loads math os.environ os.path
		pathlib pytest re string time typing typing_extensions unittest`),
	Opaque: syntax.OpaqueNames(map[string]string{
		"starts a process": `subprocess.run subprocess.call subprocess.check_call subprocess.check_output subprocess.Popen subprocess.getoutput
			subprocess.getstatusoutput os.system os.popen os.execv os.execve os.execvp os.execvpe os.execl os.execlp os.spawnv os.spawnl os.spawnvp
			os.spawnlp os.posix_spawn os.posix_spawnp pty.spawn asyncio.create_subprocess_exec asyncio.create_subprocess_shell asyncio.subprocess
			pexpect sh plumbum pytest.main`,
		importsByName: `importlib.util.module_from_spec importlib.machinery importlib.__import__ importlib.metadata.entry_points imp runpy pkgutil pydoc
			pkg_resources sys.modules pickle.load pickle.loads django celery stevedore unittest.defaultTestLoader unittest.TestLoader`,
		"evaluates a string": `doctest timeit code`,
	}),
	Implicit: func(name string) bool {
		return implicit(name) || protocolMethods[name] || (strings.HasPrefix(name, "_") && strings.HasSuffix(name, "_"))
	},
	NamesInStrings: true,
}

// protocolMethods are called by built-in functions and by test runners.
var protocolMethods = syntax.NewWords(`keys write flush read readline fileno close send throw mro setup teardown asyncSetUp asyncTearDown
	run runTest debug id shortDescription defaultTestResult doCleanups fail`)

var formatField = pattern.Lazy(`\{\w*\.([\w.]+)`)

func observe(n cst.Node, notes *syntax.Notes) {
	if isRefused(n) {
		notes.Startup += syntax.OneLine(n.Text())
	}
	switch n.Kind() {
	case "class_definition":
		// A metaclass is handed every method.
		notes.Reflects = notes.Reflects || hasMetaclass(n)
	case "decorator":
		notes.Required = notes.Required || strings.HasPrefix(syntax.LastPart(dotted(n.First())), "abstract")
	case "function_definition":
		notes.Required = notes.Required || (notes.Class != nil && slices.ContainsFunc(notes.Class.Bases, isProtocol))
	case "string":
		// Text leaves out a single letter.
		if name := stringValue(n); len(name) == 1 && strings.HasSuffix(calleeName(n.Parent().Parent()), "usefixtures") {
			notes.Texts = append(notes.Texts, name)
		}
	case "attribute":
		observeMember(n, notes)
	case "keyword_pattern":
		notes.Member(n.First().Text())
	case "class_pattern":
		notes.Reflects = true
	case "string_content":
		observeString(n.Text(), notes)
	case "identifier":
		observeName(n, notes)
	case "lambda", "type":
		notes.Defer(n)
	case "block":
		if n.Parent().Kind() == "function_definition" {
			notes.Defer(n)
		}
	case "assignment", "augmented_assignment", "delete_statement":
		if target := n.First(); target.Kind() == "attribute" || target.Kind() == "subscript" {
			notes.Mutate(rootName(target))
		}
		// A decorator or a base may refuse a field.
		if class := notes.Class; class != nil && notes.Eager(n) && !class.Test && (class.Reflective || len(class.Bases) > 0) {
			notes.Startup += syntax.OneLine(n.Text())
		}
	case "argument_list":
		if parent := n.Parent(); notes.Eager(n) && (parent.Kind() != "class_definition" || !notes.Test) {
			notes.Startup += syntax.OneLine(n.Text())
		}
	case "call", "subscript", "binary_operator", "comparison_operator", "pattern_list", "tuple_pattern", "list_splat", "dictionary_splat", "for_in_clause", "interpolation":
		if notes.Eager(n) && n.Parent().Kind() != "decorator" && !typeMakers[syntax.LastPart(dotted(n.Child("function")))] && strings.Trim(n.Text(), "0123456789_.+-* ") != "" {
			notes.Evaluates = true
			notes.Startup += n.Kind()
		}
	}
}

// typeMakers call nothing of the classes that they are given.
var typeMakers = syntax.NewWords(`TypeVar ParamSpec NewType`)

func isProtocol(base string) bool { return syntax.LastPart(base) == "Protocol" }

// reflectors select members by names that they are given, or find.
var reflectors = syntax.NewWords(`attrgetter methodcaller getmembers getattr_static`)

func observeString(text string, notes *syntax.Notes) {
	notes.Text(text)
	notes.Examples = notes.Examples || strings.Contains(text, ">>>")
	if strings.Contains(text, "{") {
		for _, match := range formatField.FindAllStringSubmatch(text, -1) {
			notes.Members = append(notes.Members, strings.Split(match[1], ".")...)
		}
	}
}

func observeMember(n cst.Node, notes *syntax.Notes) {
	name := n.Child("attribute").Text()
	notes.Member(name)
	// _Class__name is how a private name is written from outside.
	if start := strings.Index(name, "__"); start > 1 && name[0] == '_' {
		notes.Member(name[start:])
	}
	switch {
	case name == "dumps":
		notes.Member("items")
	case mutators[name]:
		notes.Mutate(rootName(n.First()))
	case name == "__dict__" || name == "__getattribute__" || reflectors[name]:
		notes.Reflects = true
	case name == "__subclasses__":
		notes.Opaque = "looks for subclasses"
	case strings.HasPrefix(name, "runpytest"):
		notes.Opaque = "starts a process"
	case name == "getfixturevalue" && (!hasLiteralArgument(n) || (!notes.Test && !notes.Provides)):
		notes.Opaque = "asks for a fixture by name"
	case name == "import_module" && !hasLiteralArgument(n), name == "importorskip" && !hasLiteralArgument(n):
		notes.Opaque = importsByName
	}
}

func observeName(n cst.Node, notes *syntax.Notes) {
	if field := n.Field(); field == "attribute" || field == "name" {
		return
	}
	called := n.Field() == "function"
	switch name := n.Text(); {
	case name == "getattr" || name == "hasattr" || name == "setattr" || name == "delattr":
		notes.Reflects = notes.Reflects || !called || !isPlainString(secondArgument(n.Parent()))
	case name == "__import__", name == "import_module" && !hasLiteralArgument(n):
		notes.Opaque = importsByName
	case !called:
	case name == "eval" || name == "exec":
		notes.Opaque = "evaluates a string"
	case name == "globals", (name == "vars" || name == "locals") && notes.Eager(n):
		notes.SeesModule = true
	case name == "vars" || name == "dir" || reflectors[name]:
		notes.Reflects = true
	}
}

func secondArgument(call cst.Node) cst.Node {
	for argument := range call.Child("arguments").Children() {
		if argument != call.Child("arguments").First() {
			return argument
		}
	}
	return cst.Node{}
}

// hasLiteralArgument reports whether a function is called with an absolute name that is written out.
func hasLiteralArgument(function cst.Node) bool {
	name := stringValue(function.Parent().Child("arguments").First())
	return function.Field() == "function" && name != "" && name[0] != '.'
}

// rootName gives the dotted name with which an expression such as a.b[i].c starts.
func rootName(n cst.Node) string {
	for ; n.Kind() == "attribute" || n.Kind() == "subscript" || n.Kind() == "identifier"; n = n.First() {
		if name := dotted(n); name != "" {
			return name
		}
	}
	return ""
}

// Guess lists the modules that a specifier would find if a test put their folder on sys.path.
func (l *layout) Guess(from, specifier string) ([]string, bool) {
	if slices.ContainsFunc(append(l.Providers(from), from), func(file string) bool { return bytes.Contains(l.source.Text(file), []byte("sys.path")) }) {
		// The folder may then lie inside a package.
		top := "/" + syntax.FirstPart(specifier)
		return slices.DeleteFunc(slices.Clone(l.source.Paths()), func(file string) bool {
			return !l.files[file] || !strings.Contains("/"+strings.TrimSuffix(file, ".py")+"/", top+"/")
		}), false
	}
	if l.byTopName == nil {
		l.byTopName = map[string][]string{}
		for _, file := range l.source.Paths() {
			for stem := strings.TrimSuffix(file, ".py"); l.files[file] && stem != "."; stem = path.Dir(stem) {
				if !l.isPackage(path.Dir(stem)) {
					l.byTopName[path.Base(stem)] = append(l.byTopName[path.Base(stem)], file)
				}
			}
		}
	}
	return l.byTopName[syntax.FirstPart(specifier)], false
}
