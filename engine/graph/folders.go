package graph

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/linguist"
	"corbel/engine/prose"
	"corbel/engine/slash"
)

// folder is a folder of the repository, without its tests.
type folder struct {
	path   string
	parent *folder
	subs   []*folder
	// code lists the files in the folder itself that shape the map.
	code []index.ID
	// weight counts the code in and under the folder, apart from that of other areas.
	weight int
	// roles counts all files in and under the folder.
	roles [index.Asset + 1]int
	area  area
	// isPackage says that a manifest declares the folder.
	isPackage bool
	// used says that the product's code outside the folder imports from it.
	used bool
	// node shows the folder, and holder covers its own code. Both are nil for a folder that the map passes over.
	node, holder *Node
}

func (f *folder) name() string { return path.Base(f.path) }

// readFolders builds the tree of folders and decides the area of each.
func (b *builder) readFolders() {
	root := b.folderAt(".")
	for _, p := range b.Packages() {
		b.folderAt(p.Dir).isPackage = true
	}
	isCode := b.codeTest()
	home := root
	for id, file := range b.Files {
		if dir := file.Dir(); dir != home.path {
			home = b.folderAt(dir)
		}
		b.homes[id], home.isPackage = home, home.isPackage || isManifest(file.Path)
	}
	for id, file := range b.Files {
		f := b.homes[id]
		if b.isCode[id] = isCode(file) && (f != root && !f.isPackage || !configuresTool(file.Path)); b.isCode[id] {
			f.code = append(f.code, index.ID(id))
		}
		for ; f != nil; f = f.parent {
			f.roles[file.Role]++
		}
	}
	b.markUsed()
	if b.classify(root, true); root.weight == 0 {
		b.classify(root, false) // in a repository of nothing but scripts or examples, they are the product
	}
}

func (b *builder) folderAt(dir string) *folder {
	f := b.folders[dir]
	if f == nil {
		f = &folder{path: dir}
		if b.folders[dir] = f; dir != "." {
			f.parent = b.folderAt(slash.Dir(dir))
			f.parent.subs = append(f.parent.subs, f)
		}
	}
	return f
}

// codeTest returns the test for files that shape the map: programs; shell and
// build scripts too if they are the greater part; with neither, any file.
func (b *builder) codeTest() func(*index.File) bool {
	isProgram := func(file *index.File) bool {
		return (file.Role == index.Source || file.Role == index.Generated && file.Parsed()) && file.Skipped != index.SkippedBinary &&
			(file.Parsed() || linguist.KindOf(file.Language) == linguist.Programming) && !prose.IsDocument(file) && !onlyDeclares(file.Path)
	}
	programs, scripts := 0, 0
	for _, file := range b.Files {
		if isProgram(file) && !isScripting(file.Language) {
			programs++
		} else if isProgram(file) && areaByName(topOf(file.Path)) == product && strings.Contains(file.Path, "/") {
			scripts++
		}
	}
	switch {
	case programs+scripts == 0:
		return func(file *index.File) bool {
			return !file.Role.ServesTests() && file.Role != index.Vendored && strings.Contains(file.Path, "/")
		}
	case scripts > 2*programs:
		return isProgram
	}
	return func(file *index.File) bool { return isProgram(file) && !isScripting(file.Language) }
}

func topOf(name string) string {
	top, _, _ := strings.Cut(name, "/")
	return top
}

// markUsed finds the folders that the product imports, which are part of it whatever their names.
func (b *builder) markUsed() {
	for id, file := range b.Files {
		if !b.isCode[id] || b.homes[id].parent != nil && areaByName(topOf(file.Path)) != product {
			continue
		}
		for _, to := range b.imports[id] {
			for f := b.homes[to.first]; f.parent != nil && !slash.Within(file.Path, f.path); f = f.parent {
				f.used = f.used || b.isCode[to.first]
			}
		}
	}
}

// classify sets the weight and the area of f and of the folders under it.
func (b *builder) classify(f *folder, byName bool) {
	f.weight, f.area = len(f.code), product
	slices.SortFunc(f.subs, func(x, y *folder) int { return strings.Compare(x.path, y.path) })
	for _, sub := range f.subs {
		if b.classify(sub, byName); sub.area == product {
			f.weight += sub.weight
		}
	}
	if f.parent == nil {
		return
	}
	atTop := f.parent.parent == nil || f.parent.isPackage || isContainer(f.parent.name()) && f.parent.parent.parent == nil
	if byName && atTop && !f.used && (f.name() != "utils" || f.parent.parent == nil && b.hasImports) {
		f.area = areaByName(f.name())
	}
	if f.area == product && (holdsAssets(f.name()) && 2*f.weight < f.files() || b.isPackageData(f)) {
		b.keepOnlyUsed(f)
	}
	if f.area == product && f.weight == 0 {
		f.area = f.areaByContent()
	}
}

// isPackageData reports whether f holds only scripts for a browser, which a Python package serves or copies.
func (b *builder) isPackageData(f *folder) bool {
	return !f.isPackage && len(f.code) > 0 && b.File(f.parent.path+"/__init__.py") != nil &&
		!slices.ContainsFunc(f.allCode(nil), func(id index.ID) bool { return b.Files[id].Language != "JavaScript" })
}

// keepOnlyUsed takes the code in and under f for data, unless the product imports it.
func (b *builder) keepOnlyUsed(f *folder) {
	if !f.used {
		for _, id := range f.code {
			b.isCode[id] = false
		}
		f.code = nil
	}
	f.weight = len(f.code)
	for _, sub := range f.subs {
		if b.keepOnlyUsed(sub); sub.weight == 0 {
			sub.area = assets
		}
		f.weight += sub.weight
	}
}

// files counts the files in and under f that are not tests.
func (f *folder) files() (n int) {
	for _, count := range f.roles {
		n += count
	}
	return n - f.roles[index.Test] - f.roles[index.Fixture]
}

// areaByContent says what a folder with no code of the product is for.
func (f *folder) areaByContent() area {
	switch files := f.files(); {
	case files <= f.roles[index.Doc] && f.roles[index.Test]+f.roles[index.Fixture] > 0:
		return tests
	case 2*f.roles[index.Vendored] > files:
		return vendored
	case 2*f.roles[index.Doc] > files:
		return docs
	case holdsAssets(f.name()) || 2*f.roles[index.Asset] > files || f.parent.parent != nil && !isContainer(f.parent.name()):
		return assets
	}
	return tooling
}
