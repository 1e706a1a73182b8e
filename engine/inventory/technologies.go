package inventory

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"corbel/engine/index"
	"corbel/engine/inventory/manifest"
	"corbel/engine/lazy"
)

// Technology is a framework or a data store that the repository uses.
type Technology struct {
	Name string `json:"name"`
	// Through is the dependency, image or setting that shows it, at Place.
	Through string `json:"through"`
	Place
}

//go:embed technologies.txt
var technologyTable string

// sign is a name that shows a technology. One that ends in "*" is a prefix.
type sign struct{ kind, technology, name string }

var signs = sync.OnceValue(func() (all []sign) {
	kind := ""
	for line := range strings.Lines(technologyTable) {
		technology, names, found := strings.Cut(line, "=")
		if !found && line[0] == '[' {
			kind = strings.Trim(line, "[]\r\n")
		}
		for name := range strings.FieldsSeq(names) {
			all = append(all, sign{kind, strings.TrimSpace(technology), name})
		}
	}
	return all
})

func (s sign) fits(name string) bool {
	if prefix, ok := strings.CutSuffix(s.name, "*"); ok {
		return strings.HasPrefix(name, prefix)
	}
	return name == s.name || strings.HasPrefix(name, s.name) && strings.HasPrefix(name[len(s.name):], "/v")
}

// The kinds of technology.
const (
	Framework = "frameworks"
	Store     = "stores"
	// Mapper is a library that stands between code and some store.
	Mapper = "mappers"
	// Outside is a service that someone else runs.
	Outside = "services"
)

var exactSigns = sync.OnceValues(func() (exact map[string]sign, prefixes []sign) {
	exact = map[string]sign{}
	for _, s := range signs() {
		if exact[importName(s.name)] = s; strings.HasSuffix(s.name, "*") {
			prefixes = append(prefixes, s)
		}
	}
	return exact, prefixes
})

// Shown returns the technology that a dependency or an imported module shows, and its kind. Both are empty for most names.
func Shown(name string) (technology, kind string) {
	exact, prefixes := exactSigns()
	for module := importName(name); module != "." && module != "/"; module = path.Dir(module) {
		if s, ok := exact[module]; ok {
			return s.technology, s.kind
		}
	}
	var best sign
	for _, s := range prefixes {
		if s.fits(name) && len(s.name) > len(best.name) {
			best = s
		}
	}
	return best.technology, best.kind
}

// Store returns the data store that the service's image is, or "".
func (s Service) Store() string {
	technology, _ := Shown("image:" + s.ImageName())
	return technology
}

// StoreSettings returns each data store that Django's settings or a Prisma schema name, as often as they do.
func StoreSettings(s *index.Snapshot) (stores []Technology) {
	for _, file := range storeSettingsFiles(s) {
		found, _ := storesIn(s, s.File(file)) // an unreadable file is in status
		for _, t := range found {
			if t.Name, _ = Shown("engine:" + t.Name); t.Name != "" {
				stores = append(stores, t)
			}
		}
	}
	return stores
}

// compilers are frameworks that a product need not import.
var compilers = []string{"svelte", "@sveltejs/kit", "nuxt", "astro"}

// Technologies returns the frameworks, and the data stores with the libraries that map them, each with its first evidence.
func Technologies(s *index.Snapshot) (frameworks, stores []Technology) {
	note := func(name, through string, at Place) {
		for _, sign := range signs() {
			list := &frameworks
			if sign.kind == Store || sign.kind == Mapper {
				list = &stores
			}
			if sign.kind != Outside && sign.fits(name) && !slices.ContainsFunc(*list, func(t Technology) bool { return t.Name == sign.technology }) {
				*list = append(*list, Technology{sign.technology, through, at})
			}
		}
	}
	for _, d := range Dependencies(s) {
		// What gets bundled is often listed for development. What only tests use is not the product's.
		if !d.Dev || d.Ecosystem == manifest.NPM && (d.shipped || slices.Contains(compilers, d.Name)) {
			note(d.Name, d.Name, d.Place)
		}
	}
	for _, service := range Services(s) {
		note("image:"+service.ImageName(), service.Image, service.Place)
	}
	for _, t := range StoreSettings(s) {
		note("engine:"+t.Through, t.Through, t.Place)
	}
	for _, f := range s.Files {
		for _, imp := range f.Facts.Imports {
			if f.Role == index.Source && (imp.Spec == "sqlite3" || imp.Spec == "node:sqlite" || imp.Spec == "bun:sqlite") {
				note("sqlite3", imp.Spec, Place{f.Path, imp.Line})
			}
		}
	}
	return frameworks, stores
}

var storeSettingsFiles = pathsWhere(func(file string) bool {
	return path.Ext(file) == ".prisma" || path.Ext(file) == ".py" && (path.Base(file) == "settings.py" || path.Base(path.Dir(file)) == "settings")
})

var engineSetting = lazy.Regexp(`^[^#]*django\.db\.backends\.(\w+)|^\s*provider\s*=\s*"(\w+)"`)

// storesIn reads the engines that Django's settings or a Prisma schema name.
var storesIn = index.PerContent(func(file, text string) (found []Technology, _ error) {
	for i, line := range strings.Split(text, "\n") {
		if match := engineSetting().FindStringSubmatch(line); match != nil {
			found = append(found, Technology{match[1] + match[2], match[1] + match[2], Place{file, int32(i) + 1}})
		}
	}
	return found, nil
})
