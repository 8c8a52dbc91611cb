package graph

import (
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/resolve"
)

// resolution is what one name leads to.
type resolution struct {
	nodes   []node
	meaning uint64
	// found is false if nodes only hold the module that should have had the name.
	found bool
	// inner says that the name goes on into a definition, as Color.RED does.
	inner bool
	// callsBack marks outside code that may call any public method, and opaque says why it may run anything.
	callsBack bool
	opaque    string
	// calls names the further methods that harmless outside code may call.
	calls []string
}

// caller is a layout that knows which methods some outside code calls.
type caller interface {
	Calls(outside string) []string
}

func (b *builder) resolve(id resolve.UnitID, ref syntax.Ref) *resolution {
	language := b.file.language
	shared := language.Runtime != nil && ref.Via == nil && ref.Use != syntax.Inject && (!ref.Eager || !language.Sequential)
	if known := b.resolved[ref.Name]; shared && known != nil {
		return known
	}
	r := b.resolution(b.program.Resolve(id, ref).Targets)
	if shared {
		b.resolved[ref.Name] = r
	}
	// A module may make a name in a way that cannot be seen.
	for !r.found && len(r.nodes) == 0 && strings.Contains(ref.Name, ".") && language.Runtime != nil {
		ref.Name = ref.Name[:strings.LastIndexByte(ref.Name, '.')]
		r.nodes = b.resolution(b.program.Resolve(id, ref).Targets).nodes
	}
	return r
}

func (b *builder) resolution(targets []resolve.Target) *resolution {
	r := &resolution{found: len(targets) > 0}
	for i := range targets {
		target := &targets[i]
		switch target.Kind {
		case resolve.Defined, resolve.Writer:
			r.nodes, r.inner = append(r.nodes, b.node(target.Unit)), r.inner || target.Rest != ""
		case resolve.Namespace:
			r.nodes = append(r.nodes, b.wholeModule(target.Module))
		case resolve.Outside:
			if runtime := b.file.language.Runtime; runtime != nil {
				harmless, opaque := runtime.Judge(target.Name)
				r.callsBack, r.opaque = r.callsBack || !harmless, max(r.opaque, opaque)
			}
			if layout, ok := b.program.Layout.(caller); ok {
				r.calls = append(r.calls, layout.Calls(target.Name)...)
			}
		case resolve.Builtin:
		}
		if target.Kind != resolve.Writer {
			r.meaning = mix(r.meaning, target.Unit.Path, target.Module.ID, target.Name, target.Rest)
			for _, condition := range target.Conditions {
				r.meaning = mix(r.meaning, condition.Key)
			}
		}
	}
	return r
}

func (b *builder) linkResolution(from node, r *resolution, how kind) {
	for _, to := range r.nodes {
		b.link(from, to, how)
	}
	for _, name := range r.calls {
		if named, ok := b.hubs[hub{b.file.language, methodsNamed, name}]; ok {
			b.link(from, named, mayCall)
		}
	}
	if r.callsBack {
		b.linkAnyMethod(from, publicMethods)
	}
	b.widen(from, r.opaque)
}

// wholeModule returns the node for all that can be had from a module.
func (b *builder) wholeModule(module syntax.Module) node {
	whole, isNew := b.hubOf(wholeModule, module.ID)
	if !isNew {
		return whole
	}
	for _, f := range b.filesOf(module) {
		b.link(whole, f.whole, uses)
	}
	if len(module.Files) == 0 && module.ID != "" {
		// It is a folder of modules.
		for _, entry := range b.x.Tree.Under(module.ID) {
			if f := b.files[entry.Path]; f != nil && f.language == b.file.language {
				b.link(whole, f.whole, runs)
			}
		}
	}
	return whole
}

func (b *builder) filesOf(module syntax.Module) []*file {
	var files []*file
	for _, path := range module.Files {
		if f := b.files[path]; f != nil {
			files = append(files, f)
		}
	}
	return files
}

// linkUnit ties a unit to all that it names, and the loading of its file to what of that runs at once.
func (b *builder) linkUnit(i int) {
	f := b.file
	unit, n, id := &f.Units[i], f.unit(i), resolve.UnitID{Path: f.path, Index: i}
	b.link(n, f.loading, runs)
	b.link(f.whole, n, uses)
	for _, ref := range unit.Reads {
		if ref.Use != syntax.Inject || unit.Provides {
			b.linkRead(id, unit, ref)
		}
	}
	for _, name := range slices.Concat(unit.Bases, unit.Embeds) {
		base := b.resolve(id, syntax.Ref{Name: name, Eager: true, Role: syntax.AsType})
		b.linkResolution(n, base, uses)
		b.places[n].meaning = b.places[n].meaning*31 + base.meaning
		if unit.Kind == syntax.Class && (base.callsBack || !base.found) {
			b.linkAnyMethod(n, allMethods)
		}
		if unit.Kind == syntax.Class && !base.found {
			b.lacks(n, name)
		}
	}
	b.linkMentions(n, unit)
	b.widen(n, unit.Opaque)
	if unit.Broken {
		b.widen(n, "could not be read in full")
	}
	if unit.SeesModule {
		b.link(n, f.whole, guesses)
	}
	if runtime := f.language.Runtime; runtime != nil && runtime.NamesInStrings && unit.Name != "pytest_plugins" {
		b.linkStrings(id, unit)
	}
	if b.runsOnLoad(id, unit) {
		b.link(f.loading, n, runs)
		f.busy = true
	}
}

func (b *builder) linkRead(id resolve.UnitID, unit *syntax.Unit, ref syntax.Ref) {
	f, n, r := b.file, b.file.unit(id.Index), b.resolve(id, ref)
	b.linkResolution(n, r, uses)
	b.places[n].meaning = b.places[n].meaning*31 + r.meaning
	if ref.Name == unit.Alias {
		b.aliased[n] = r.nodes
	}
	live := isLive(unit)
	if ref.Via != nil {
		b.linkImport(n, ref.Via, r.found)
		if ref.Eager && live {
			b.linkImport(f.loading, ref.Via, r.found)
		}
	}
	eager := live && (ref.Eager || (unit.Evaluates && unit.Kind == syntax.Variable && !ref.TypeOnly))
	if eager && (unit.Evaluates || unit.Effect != syntax.Pure || r.inner) {
		b.linkResolution(f.loading, r, runs)
		f.busy = true
	}
	// Where names are settled by a compiler, any that is missing stops the whole file.
	compiled := !f.language.Sequential && ref.Use == syntax.Read && !slices.Contains(unit.Members, ref.Name)
	if !r.found && (eager || compiled) {
		b.lacks(n, ref.Name)
	}
	if ref.Use != syntax.Patch && slices.Contains(unit.Mutates, ref.Name) {
		for _, changed := range r.nodes {
			if b.unitAt(changed) != nil {
				b.link(changed, n, guesses)
			}
		}
	}
}

// lacks notes a name that loading the file at hand needs and may not find.
func (b *builder) lacks(n node, name string) {
	if b.file.language.Runtime != nil {
		b.unresolved[n] = true
		b.file.needs = append(b.file.needs, need{key: "lacks " + name})
	}
}

var dottedName = pattern.Lazy(`^[A-Za-z_]\w*([.:][A-Za-z_]\w*)+$`)

// linkStrings follows strings such as "shop.rates.Rate" and "shop.app:main".
func (b *builder) linkStrings(id resolve.UnitID, unit *syntax.Unit) {
	for _, text := range unit.Texts {
		if !strings.ContainsAny(text, ".:") || !dottedName.MatchString(text) {
			continue
		}
		name := strings.ReplaceAll(text, ":", ".")
		top := &syntax.Import{Module: syntax.FirstPart(name), Name: syntax.FirstPart(name)}
		for _, to := range b.resolution(b.program.Resolve(id, syntax.Ref{Name: name, Via: top}).Targets).nodes {
			b.link(b.file.unit(id.Index), to, guesses)
		}
	}
}
