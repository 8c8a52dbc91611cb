package csharp

import (
	"path"
	"slices"
	"strings"

	"assay/internal/engine/pattern"
	"assay/internal/engine/syntax"
	"assay/internal/engine/syntax/classbased"
)

// layout gives each file to the nearest folder above it that holds a .csproj.
type layout struct {
	classbased.FileLayout
	source syntax.Source
	// manifests holds the .csproj of each folder that has one, and projects what each folder asked for belongs to.
	manifests map[string]string
	projects  map[string]syntax.Project
}

func newLayout(source syntax.Source) syntax.Layout {
	l := &layout{source: source, manifests: map[string]string{}, projects: map[string]syntax.Project{}}
	for _, file := range source.Paths() {
		if strings.EqualFold(path.Ext(file), ".csproj") {
			l.manifests[path.Dir(file)] = file
		}
	}
	return l
}

func (l *layout) Project(file string) syntax.Project {
	dir := path.Dir(file)
	project, known := l.projects[dir]
	if known {
		return project
	}
	if manifest, ok := l.manifests[dir]; ok {
		project = syntax.Project{Root: manifest, Imports: implicitUsings(l.sharedSettings(dir) + string(l.source.Text(manifest)))}
	} else if dir != "." {
		project = l.Project(dir)
	}
	l.projects[dir] = project
	return project
}

// sharedSettings returns the nearest Directory.Build.props.
func (l *layout) sharedSettings(dir string) string {
	if text := l.source.Text(path.Join(dir, "Directory.Build.props")); text != nil || dir == "." {
		return string(text)
	}
	return l.sharedSettings(path.Dir(dir))
}

var (
	xmlComment     = pattern.Lazy(`(?s)<!--.*?-->`)
	implicitSwitch = pattern.Lazy(`(?i)<ImplicitUsings>\s*(\w+)`)
	usingItem      = pattern.Lazy(`(?i)<Using\s[^>]*>`)
	xmlAttribute   = pattern.Lazy(`(\w+)\s*=\s*["']([^"']*)`)
)

const (
	defaultUsings = "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks"
	webUsings     = ` System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http
		Microsoft.AspNetCore.Routing Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection
		Microsoft.Extensions.Hosting Microsoft.Extensions.Logging`
)

// implicitUsings reads the usings that a project's settings add to every file.
func implicitUsings(settings string) []syntax.Import {
	settings = xmlComment.ReplaceAllString(settings, "")
	var imports []syntax.Import
	for _, match := range implicitSwitch.FindAllStringSubmatch(settings, -1) {
		if imports = nil; strings.EqualFold(match[1], "enable") || strings.EqualFold(match[1], "true") {
			names := defaultUsings
			if strings.Contains(settings, "Microsoft.NET.Sdk.Web") {
				names += webUsings
			}
			for name := range strings.FieldsSeq(names) {
				imports = append(imports, syntax.Import{Module: name, Star: true})
			}
		}
	}
	for _, item := range usingItem.FindAllString(settings, -1) {
		values := map[string]string{}
		for _, match := range xmlAttribute.FindAllStringSubmatch(item, -1) {
			values[strings.ToLower(match[1])] = match[2]
		}
		imports = slices.DeleteFunc(imports, func(i syntax.Import) bool { return i.Module == values["remove"] })
		if name, alias := values["include"], values["alias"]; name != "" {
			imports = append(imports, syntax.Import{Module: name, Name: alias, Star: alias == "", Static: strings.EqualFold(values["static"], "true")})
		}
	}
	return imports
}

// Conditions holds a unit to its project.
func (l *layout) Conditions(file string, _ *syntax.Unit) []syntax.Condition {
	var conditions []syntax.Condition
	root := l.Project(file).Root
	if root != "" {
		conditions = append(conditions, syntax.Condition{Key: root, Text: "in the project " + root, TestOnly: classbased.IsTestFolder(path.Dir(root))})
	} else if classbased.IsTestFolder(path.Dir(file)) {
		conditions = append(conditions, syntax.Condition{Key: "tests", Text: "in a folder of tests", TestOnly: true})
	}
	inside := strings.TrimPrefix(file, path.Dir(root)+"/")
	if strings.HasPrefix(inside, "bin/") || strings.HasPrefix(inside, "obj/") || strings.Contains("/"+path.Dir(inside)+"/", "/.") && path.Dir(inside) != "." {
		conditions = append(conditions, syntax.When("in a folder that the build skips"))
	}
	return conditions
}
