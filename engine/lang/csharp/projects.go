package csharp

import (
	"cmp"
	"encoding/xml"
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/lang/nominal"
	"corbel/engine/phrase"
	"corbel/engine/slash"
	"corbel/engine/wildcard"
)

// maxProperty is the longest value of a property that is kept.
const maxProperty = 1000

// element is any element of an MSBuild file.
type element struct {
	XMLName  xml.Name
	Include  string    `xml:",attr"`
	Remove   string    `xml:",attr"`
	Project  string    `xml:",attr"`
	Alias    string    `xml:",attr"`
	Static   string    `xml:",attr"`
	Sdk      string    `xml:",attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

// project is what the project files of one folder say, with all that they import. Conditions count as true.
type project struct {
	*nominal.Module
	// usings hold in all of its files.
	usings []lang.Import
	// linked are patterns for the files that it compiles from outside its folder.
	linked []string
}

// projects reads MSBuild's files.
type projects struct {
	*nominal.Modules
	tree     lang.Tree
	byModule map[*nominal.Module]*project
	all      []*project
	// nuget holds the packages that any project refers to, by their names in lower case.
	nuget map[string]string
	files map[string]*element
}

// evaluation is the state of reading one project file.
type evaluation struct {
	project
	properties map[string]string
	seen       map[string]bool
	removed    []string
}

func readProjects(tree lang.Tree) *projects {
	p := &projects{Modules: nominal.NewModules(), tree: tree, byModule: map[*nominal.Module]*project{}, nuget: map[string]string{}, files: map[string]*element{}}
	for _, name := range tree.Paths() {
		if strings.HasSuffix(name, ".csproj") {
			p.add(name)
		}
	}
	return p
}

func (p *projects) add(manifest string) {
	dir, name := path.Dir(manifest), slash.Stem(manifest)
	e := &evaluation{
		project: project{Module: &nominal.Module{Dir: dir}}, seen: map[string]bool{},
		properties: map[string]string{"msbuildprojectdirectory": rooted(dir), "msbuildprojectname": name},
	}
	p.evaluate(e, p.above(dir, "Directory.Build.props"))
	p.evaluate(e, manifest)
	p.evaluate(e, p.above(dir, "Directory.Build.targets"))
	if setting := strings.ToLower(e.properties["implicitusings"]); setting == "enable" || setting == "true" {
		for _, namespace := range implicitUsings(p.read(manifest).Sdk) {
			e.usings = append(e.usings, lang.Import{Spec: namespace})
		}
	}
	module := p.Add(lang.Package{Dir: dir, Name: name, Description: e.properties["description"], Manifest: manifest}, rooted(strings.ToLower(manifest)), strings.ToLower(name))
	if p.byModule[module] == nil {
		p.byModule[module] = &project{Module: module}
		p.all = append(p.all, p.byModule[module])
	}
	whole := p.byModule[module]
	whole.Needs, whole.linked = append(whole.Needs, e.Needs...), append(whole.linked, e.linked...)
	whole.usings = append(whole.usings, slices.DeleteFunc(e.usings, func(imp lang.Import) bool { return slices.Contains(e.removed, imp.Spec) })...)
}

// implicitUsings are the namespaces that an SDK opens, in which a project may declare extensions.
func implicitUsings(sdk string) []string {
	all := "System System.Collections.Generic System.IO System.Linq System.Net.Http System.Threading System.Threading.Tasks"
	if sdk == "Microsoft.NET.Sdk.Web" || sdk == "Microsoft.NET.Sdk.Worker" {
		all += " Microsoft.Extensions.Configuration Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Hosting Microsoft.Extensions.Logging"
	}
	if sdk == "Microsoft.NET.Sdk.Web" {
		all += " System.Net.Http.Json Microsoft.AspNetCore.Builder Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing"
	}
	return strings.Fields(all)
}

// above returns the nearest file of a name in or above dir, or "".
func (p *projects) above(dir, name string) string {
	for dir := range slash.UpFrom(dir) {
		if file := path.Join(dir, name); p.tree.IsFile(file) {
			return file
		}
	}
	return ""
}

func (p *projects) read(file string) *element {
	if p.files[file] == nil {
		p.files[file] = &element{}
		if err := nominal.ReadXML(p.tree, file, p.files[file]); err != nil {
			p.Fail(file, err)
		}
	}
	return p.files[file]
}

func (p *projects) evaluate(e *evaluation, file string) {
	if !e.seen[file] && p.tree.IsFile(file) {
		e.seen[file] = true
		p.visit(e, file, p.read(file))
	}
}

func (p *projects) visit(e *evaluation, file string, parent *element) {
	dir := path.Dir(file)
	for i := range parent.Children {
		child := &parent.Children[i]
		switch kind := child.XMLName.Local; {
		case parent.XMLName.Local == "PropertyGroup":
			e.properties[strings.ToLower(kind)] = phrase.Cut(e.expand(dir, strings.TrimSpace(child.Text)), maxProperty)
		case parent.XMLName.Local == "ItemGroup":
			p.item(e, dir, child)
		case kind == "Import" && strings.Contains(child.Project, "OfFileAbove") && dir != ".":
			p.evaluate(e, p.above(path.Dir(dir), path.Base(file)))
		case kind == "Import":
			p.evaluate(e, locate(dir, e.expand(dir, child.Project)))
		case kind != "Target":
			p.visit(e, file, child)
		}
	}
}

func (p *projects) item(e *evaluation, dir string, item *element) {
	if item.XMLName.Local == "Using" {
		e.removed = append(e.removed, strings.Split(item.Remove, ";")...)
	}
	for include := range strings.SplitSeq(e.expand(dir, item.Include), ";") {
		if include = strings.TrimSpace(include); include == "" {
			continue
		}
		switch place := locate(e.Dir, include); item.XMLName.Local {
		case "ProjectReference":
			if p.tree.IsFile(place) {
				e.Needs = append(e.Needs, rooted(strings.ToLower(place)))
			} else { // the path has an unknown property, or letters of the wrong case
				e.Needs = append(e.Needs, strings.ToLower(slash.Stem(place[strings.LastIndexByte(place, ')')+1:])))
			}
		case "Reference":
			assembly, _, _ := strings.Cut(include, ",")
			e.Needs = append(e.Needs, strings.ToLower(assembly))
		case "PackageReference":
			p.nuget[strings.ToLower(include)] = include
		case "Compile":
			if !strings.HasPrefix(place, e.Dir+"/") {
				e.linked = append(e.linked, place)
			}
		case "Using":
			using := lang.Import{Spec: include}
			if _, name := nominal.Split(include); item.Alias != "" {
				using.Names = []lang.Binding{{Name: name, As: item.Alias}}
			} else if strings.EqualFold(item.Static, "true") {
				using.Names = []lang.Binding{{Name: "*"}}
			}
			e.usings = append(e.usings, using)
		}
	}
}

// expand replaces each $(Property) that is known, in a file in dir.
func (e *evaluation) expand(dir, value string) string {
	e.properties["msbuildthisfiledirectory"] = rooted(dir) + "/"
	parts := strings.Split(value, "$(")
	for i := 1; i < len(parts); i++ {
		name, rest, _ := strings.Cut(parts[i], ")")
		parts[i] = cmp.Or(e.properties[strings.ToLower(name)], "$("+name+")") + rest
	}
	return strings.Join(parts, "")
}

// rooted makes a path absolute, taking the repository for the root.
func rooted(name string) string { return "/" + name }

// locate turns a path that is absolute, or relative to dir, into one of the repository.
func locate(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if rest, absolute := strings.CutPrefix(name, "/"); absolute {
		return path.Clean(rest)
	}
	return path.Join(dir, name)
}

// compiling returns the projects that compile a file, first the one whose folder holds it.
func (p *projects) compiling(file string) (found []*project) {
	if own := p.byModule[p.Of(file)]; own != nil {
		found = append(found, own)
	}
	for _, other := range p.all {
		if slices.ContainsFunc(other.linked, func(pattern string) bool { return wildcard.Match(pattern, file) }) && !slices.Contains(found, other) {
			found = append(found, other)
		}
	}
	return found
}
