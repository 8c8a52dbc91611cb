package syntax

import "assay/internal/engine/syntax/cst"

// Kind says what a unit is.
type Kind string

// The kinds of unit. A Class is only the header: its members are units of their own.
// A Branch is the test of a conditional whose arms hold units.
const (
	Function  Kind = "function"
	Method    Kind = "method"
	Class     Kind = "class"
	Type      Kind = "type"
	Variable  Kind = "variable"
	Statement Kind = "statement"
	Branch    Kind = "branch"
	Docstring Kind = "docstring"
	Directive Kind = "directive"
	// Namespace is the line that declares a module.
	Namespace Kind = "module"
)

// Visibility is ordered from narrow to wide.
type Visibility int

// The levels of visibility. A language uses those that it has.
const (
	Private Visibility = iota
	Internal
	Protected
	Public
)

// Effect says how much running a unit's definition can do.
type Effect int

// The levels of effect.
const (
	// Pure code can run at any time.
	Pure Effect = iota
	// Computes is a definition that calls unknown code or reads changing state: x = f(), @route.
	Computes
	// Acts is code that is there only for what it does: f(), a.b = 1, func init.
	Acts
)

// NoParent is the Parent of a unit that no class encloses.
const NoParent = -1

// Unordered is the Phase of an effect whose place in the source does not decide when it runs.
const Unordered = -1

// Hole encloses a name whose value completes a string.
const Hole = "\x00"

// Unit is the smallest piece of code that can move by itself.
type Unit struct {
	Kind Kind
	// Name is empty for a statement that defines nothing.
	Name string
	// Owner is the dotted name of the class or receiver type.
	Owner string
	// Namespace is the package or namespace of a unit in a Lexical language.
	Namespace string
	// Parent is the index of the enclosing Class unit, or NoParent.
	Parent        int
	Line, EndLine int
	// Start and End are byte offsets.
	Start, End int
	Signature  string
	// Doc is the text of the unit's doc comment or docstring.
	Doc string
	// Visibility is kept out of the fingerprint, since a move may widen it.
	Visibility Visibility
	// Access refines Visibility: the unit comes first, then its fields.
	Access []Access
	// Scope is the dotted path of the modules around the unit within its file.
	Scope string

	// Fingerprint ignores layout and plain comments. Units with equal fingerprints have Reads
	// that correspond one to one.
	Fingerprint Hash
	// Cosmetic ignores only meaningless whitespace.
	Cosmetic Hash
	// Broken marks a syntax error. Such a unit equals another only byte for byte.
	Broken bool
	// Conditions run from the outermost to the innermost. Layout.Conditions adds the path's.
	Conditions []Condition

	// Binds are the names defined in the enclosing class or module.
	Binds []string
	// Unbinds marks a statement that takes its Binds away again.
	Unbinds bool
	// Reads are the free names, each once, in order of appearance.
	Reads []Ref
	// Writes are the names of its own module that the unit rebinds when it is called.
	Writes []string
	// Alias is the dotted name that the unit does nothing but give another name to.
	Alias string
	// Spells is the string that a variable holds, where that may be part of a dotted name. A Hole stands on each side of a name in it.
	Spells string
	// Patches are the targets that the unit spells with constants of other files. Their names have holes too.
	Patches []Ref
	// AliasCopies marks an alias that is a variable of its own, and so is the same thing only for a function.
	AliasCopies bool
	// Bases are the dotted names of a class's bases, in order. They are not in its fingerprint.
	Bases []string
	// Supers are the members that a method looks up past its own class, as super().name does.
	Supers []string
	// Arity counts a type's parameters where it tells types of one name apart.
	Arity int
	// Parameters are the names that a class's header gives to its members.
	Parameters []string
	// Traits are what a header says of its whole class, whichever part says it.
	Traits []string
	// Extension marks a method that is called as if its first argument had it.
	Extension bool
	// Embeds are the dotted names of the types whose methods a Type takes as its own.
	Embeds []string
	// Declares maps the methods that stand inside a Type, as an interface's do, to their signatures.
	Declares map[string]string

	Effect Effect
	// Phase orders effects within a module before position does: Go runs init after all variables.
	Phase int
	// Inert code runs nothing, so a move may add it.
	Inert bool
	// Disposable code only describes its file, so a move may drop it.
	Disposable bool
	// Hoisted names exist before any of their file runs.
	Hoisted bool
	// Mode is the variant of the language that the unit runs in, such as strict mode. Empty fits any.
	Mode string
	// Stub marks a declaration or a definition without a body.
	Stub bool
	// Reflective marks a class whose own fields are read by a decorator or metaclass.
	Reflective bool
	// Closed marks a class that gives its instances a fixed set of fields, which holds only if all its ancestors do.
	Closed bool
	// SeesSubclasses marks a class that runs code when another inherits from it.
	SeesSubclasses bool
	// Partial marks a class header that may be repeated; all of one name in a module are one class.
	Partial bool
	// Test marks what a test runner collects.
	Test bool
	// Provides marks what a framework injects by name: a fixture, a hook.
	Provides bool

	Behaviour
}

// NewUnit returns a unit that spans a node.
func NewUnit(kind Kind, n cst.Node) Unit {
	return Unit{
		Kind: kind, Parent: NoParent, Broken: n.Broken(),
		Line: n.Line(), EndLine: n.EndLine(), Start: n.Start(), End: n.End(),
	}
}

// Symbol is the unit's dotted name within its file, such as "Cart.total".
func (u *Unit) Symbol() string {
	if u.Owner == "" || u.Name == "" {
		return u.Owner + u.Name
	}
	return u.Owner + "." + u.Name
}

// Anchor is "path::Symbol", or the path alone for a unit without a name.
func (u *Unit) Anchor(path string) string {
	if u.Symbol() == "" {
		return path
	}
	return path + "::" + u.Symbol()
}

// Use says what a unit does with a name.
type Use int

// The uses of a name.
const (
	// Read takes its value.
	Read Use = iota
	// Assign rebinds the last part of a dotted name: config.DEBUG = True.
	Assign
	// Patch rebinds it for the length of a test.
	Patch
	// Inject is a name that a framework supplies, from the file or from Layout.Providers.
	Inject
)

// Ref is a use of a name that the unit does not itself define.
type Ref struct {
	// Name is the longest plain dotted chain: "os.path.join".
	Name string
	Line int
	Use  Use
	Role Role
	// Eager names are read as the unit is defined, not later when it is called.
	Eager bool
	// TypeOnly names are read by type checkers alone.
	TypeOnly bool
	// Via is the import that binds the first part of Name, if the unit brings its own.
	Via *Import
}
