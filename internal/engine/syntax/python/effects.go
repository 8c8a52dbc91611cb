package python

import (
	"iter"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/cst"
)

// pureCalls only build a value, so the order in which they run does not matter.
var pureCalls = syntax.NewWords(`bool bytes dict float frozenset hasattr int isinstance issubclass len list max min object
	property range set sorted staticmethod classmethod str tuple type getattr re.compile logging.getLogger getLogger TypeVar
	typing.TypeVar t.TypeVar NewType typing.NewType ParamSpec namedtuple collections.namedtuple defaultdict OrderedDict
	collections.defaultdict collections.OrderedDict Decimal decimal.Decimal Path pathlib.Path timedelta datetime.timedelta
	field dataclasses.field auto enum.auto Lock threading.Lock partial functools.partial os.path.join os.path.dirname
	os.path.abspath platform.system platform.python_implementation sys.platform.startswith pytest.param`)

// stubDecorators may stand on a new stub.
var stubDecorators = syntax.NewWords(`overload property staticmethod classmethod abstractmethod`)

var pureDecorators = syntax.NewWords(`overload property staticmethod classmethod abstractmethod setter getter deleter
	cached_property cache lru_cache wraps contextmanager asynccontextmanager dataclass total_ordering final override
	runtime_checkable unique fixture skip skipIf skipUnless expectedFailure`)

var mockPatch = pattern.Lazy(`^((unittest\.)?mock\.)?patch(\.\w+)?$`)

func isPureDecorator(n cst.Node) bool {
	name := calleeName(n)
	if strings.HasPrefix(name, "pytest.mark.") || mockPatch.MatchString(name) {
		return true
	}
	return pureDecorators[syntax.LastPart(name)] && !runs(n.Child("arguments"))
}

// decorators yields the expression of each decorator.
func decorators(n cst.Node) iter.Seq[cst.Node] {
	return func(yield func(cst.Node) bool) {
		for child := range n.Children() {
			if child.Kind() == "decorator" && !yield(child.First()) {
				return
			}
		}
	}
}

// runs reports whether evaluating an expression may run unknown code.
func runs(n cst.Node) bool {
	switch n.Kind() {
	case "lambda":
		return runs(n.Child("parameters"))
	case "await", "yield":
		return true
	case "call":
		callee := n.Child("function")
		if !pureCalls[dotted(callee)] && callee.Child("object").Kind() != "string" {
			return true
		}
	}
	for child := range n.Children() {
		if runs(child) {
			return true
		}
	}
	return false
}

// isPassive reports whether an annotation or a parameter list does nothing but name things.
func isPassive(n cst.Node) bool {
	for part := range n.Walk() {
		switch part.Kind() {
		case "call", "await", "yield", "named_expression", "interpolation", "for_in_clause", "list_splat", "dictionary_splat":
			return false
		case "binary_operator":
			if part.Child("operator").Kind() != "|" {
				return false
			}
		}
	}
	return true
}

// markObservers gives an effect to definitions that read a variable which the file's statements
// may change, since `n = len(hooks)` must keep its place among the calls of hooks.append.
func markObservers(units []syntax.Unit) {
	variables, changing := map[string]bool{}, map[string]bool{}
	for i := range units {
		unit := &units[i]
		if unit.Kind == syntax.Variable {
			variables[unit.Name] = true
		}
		for _, ref := range unit.Reads {
			first := syntax.FirstPart(ref.Name)
			actedOn := unit.Effect == syntax.Acts && (variables[first] || first != ref.Name)
			if actedOn || (variables[first] && mutators[syntax.LastPart(ref.Name)]) {
				changing[first] = true
			}
		}
		for _, name := range unit.Writes {
			changing[name] = true
		}
	}
	for i := range units {
		observes := slices.ContainsFunc(units[i].Reads, func(ref syntax.Ref) bool {
			return ref.Eager && changing[syntax.FirstPart(ref.Name)] && !pureCalls[ref.Name] && !strings.HasPrefix(ref.Name, "pytest.")
		})
		if observes && units[i].Effect == syntax.Pure && !units[i].Disposable {
			units[i].Effect = syntax.Computes
		}
	}
}

var mutators = syntax.NewWords(`add append clear discard extend insert pop remove setdefault sort update`)

// dotted returns a plain chain such as a.b.c, or "" for any other expression.
func dotted(n cst.Node) string {
	var parts []string
	for ; n.Kind() == "attribute"; n = n.Child("object") {
		parts = append(parts, n.Child("attribute").Text())
	}
	if n.Kind() != "identifier" {
		return ""
	}
	if parts == nil {
		return n.Text()
	}
	parts = append(parts, n.Text())
	slices.Reverse(parts)
	return strings.Join(parts, ".")
}

// calleeName returns the dotted name of an expression, or of what it calls.
func calleeName(n cst.Node) string {
	if n.Kind() == "call" {
		n = n.Child("function")
	}
	return dotted(n)
}

func isPlainString(n cst.Node) bool {
	return n.Kind() == "string" && !n.ChildOfKind("interpolation").Exists()
}

func stringValue(n cst.Node) string {
	if !isPlainString(n) {
		return ""
	}
	return n.ChildOfKind("string_content").Text()
}
