package nominal

import (
	"encoding/xml"
	"io"
	"path"
	"strings"

	"corbel/engine/lang"
	"corbel/engine/phrase"
	"corbel/engine/slash"
)

// Module is a folder whose sources are compiled together.
type Module struct {
	Dir string
	// Needs are the names of the modules that it depends on.
	Needs []string

	reach map[*Module]bool
}

// Modules is what a repository's build files declare. It gives a resolver its Packages and Problems.
type Modules struct {
	lang.Manifests
	byDir  map[string]*Module
	byName map[string][]*Module
	around map[string]*Module
}

// NewModules returns an empty set.
func NewModules() *Modules {
	return &Modules{byDir: map[string]*Module{}, byName: map[string][]*Module{}, around: map[string]*Module{}}
}

// Add declares a module, which others may need by any of names. A folder is one
// module however many manifests it has, and the first describes it.
func (m *Modules) Add(p lang.Package, names ...string) *Module {
	module := m.byDir[p.Dir]
	if module == nil {
		module = &Module{Dir: p.Dir}
		if p.Name == "." { // named after its folder, which is the root
			p.Name = ""
		}
		p.Description = phrase.Line(p.Description, lang.MaxDoc)
		m.byDir[p.Dir] = module
		m.AddPackage(p)
	}
	for _, name := range names {
		m.byName[name] = append(m.byName[name], module)
	}
	return module
}

// Of returns the innermost module around a file, or nil. All modules must have been added.
func (m *Modules) Of(file string) *Module {
	module, ok := m.around[file]
	if !ok {
		if module = m.byDir[file]; module == nil && path.Dir(file) != file {
			module = m.Of(path.Dir(file))
		}
		m.around[file] = module
	}
	return module
}

// Reaches reports whether from depends on to, directly or not.
func (m *Modules) Reaches(from, to *Module) bool {
	if from == nil || to == nil {
		return false
	}
	if from.reach == nil {
		from.reach = map[*Module]bool{from: true}
		for queue := []*Module{from}; len(queue) > 0; queue = queue[1:] {
			for _, name := range queue[0].Needs {
				for _, needed := range slash.Closest(queue[0].Dir, m.byName[name], func(named *Module) string { return named.Dir }) {
					if !from.reach[needed] {
						from.reach[needed], queue = true, append(queue, needed)
					}
				}
			}
		}
	}
	return from.reach[to]
}

// ReadXML decodes a manifest into value.
func ReadXML(tree lang.Tree, manifest string, value any) error {
	text, err := tree.Read(manifest)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	// The text is already decoded, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return decoder.Decode(value)
}
