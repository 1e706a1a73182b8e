package cfamily

import (
	"path"
	"slices"
	"strings"

	"corbel/engine/lang"
)

// folder is a place where the compiler looks for included files, and folders are such places in their order.
type (
	folder struct {
		dir        string
		quotedOnly bool
		// branch numbers the branch of an if that adds it, or is 0. Those of two branches have no order.
		branch int
	}
	folders []folder
)

// target is a library or a program in a build file.
type target struct {
	// own are the folders for its sources, and public those for whatever links to it.
	own, public folders
	links       []string
	// all is own and what its links add, once asked for.
	all folders
}

// build is what a repository's build files say about including. It holds the outcome of every condition.
type build struct {
	lang.Manifests
	tree lang.Tree
	// compiled gives the folders of each command in a compilation database that compiles a file.
	compiled  map[string][]folders
	targets   map[string]*target
	targetsOf map[string][]*target
	// declaredIn gives the lists of folders in the build files of a folder.
	declaredIn map[string][]folders
	// offered holds the folders that are not private to a target, and generated the last names of files that the build writes.
	offered, generated map[string]bool
}

func readBuild(tree lang.Tree) *build {
	b := &build{tree: tree, targets: map[string]*target{}, offered: map[string]bool{}, generated: map[string]bool{}}
	var manifests []string
	for _, file := range tree.Paths() {
		switch path.Base(file) {
		case "CMakeLists.txt", "meson.build", "Makefile", "makefile", "GNUmakefile", "Makefile.am", "Makefile.in", "compile_commands.json", "compile_flags.txt":
			manifests = append(manifests, file)
		}
	}
	// Outer files come first, and read the inner ones that they name.
	slices.SortStableFunc(manifests, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	cmake, meson := newCMake(b), newMeson(b)
	for _, file := range manifests {
		switch path.Base(file) {
		case "CMakeLists.txt":
			cmake.top(file)
		case "meson.build":
			meson.top(file)
		case "compile_commands.json":
			b.readDatabase(file)
		case "compile_flags.txt":
			b.declare(path.Dir(file), flagFolders(strings.Split(b.read(file), "\n"), b.relativeTo(path.Dir(file))), true)
		default:
			if path.Base(file) != "Makefile.in" || !tree.IsFile(strings.TrimSuffix(file, "in")+"am") {
				b.readMakefile(file)
			}
		}
	}
	return b
}

// read returns the text of a build file, or notes why there is none.
func (b *build) read(file string) string {
	text, err := b.tree.Read(file)
	if err != nil {
		b.Fail(file, err)
	}
	return text
}

// declare notes a list of folders that applies to some of the files under dir.
func (b *build) declare(dir string, list folders, offered bool) {
	if len(list) > 0 && !slices.ContainsFunc(b.declaredIn[dir], func(known folders) bool { return slices.Equal(known, list) }) {
		put(&b.declaredIn, dir, list)
	}
	for _, f := range list {
		b.offered[f.dir] = b.offered[f.dir] || offered
	}
}

func (b *build) target(name string) *target {
	if b.targets[name] == nil {
		b.targets[name] = &target{}
	}
	return b.targets[name]
}

func (b *build) compiles(t *target, file string) {
	if b.tree.IsFile(file) && !slices.Contains(b.targetsOf[file], t) {
		put(&b.targetsOf, file, t)
	}
}

// searchPath returns the folders that a target's sources are compiled with.
func (b *build) searchPath(t *target) folders {
	if t.all == nil {
		t.all = append(folders{}, t.own...)
		seen := map[*target]bool{t: true, nil: true}
		for queue := []*target{t}; len(queue) > 0; queue = queue[1:] {
			for _, name := range queue[0].links {
				if linked := b.targets[name]; !seen[linked] {
					seen[linked], queue, t.all = true, append(queue, linked), append(t.all, linked.public...)
				}
			}
		}
	}
	return t.all
}

// Marks in the values of a build file's variables. A path that starts with root is
// from the repository's root, and one that holds unknown cannot be used.
const (
	root    = "\x01"
	unknown = "\x02"
)

// Bounds on a variable's value, and on files and variables that name one another.
const (
	maxValue   = 256 << 10
	maxNesting = 16
)

// locate returns where in the repository a path from a build file in dir leads, or "".
func locate(dir, written string) string {
	if rest, ok := strings.CutPrefix(written, root); ok {
		dir, written = ".", "./"+rest
	}
	if written == "" || path.IsAbs(written) || strings.ContainsAny(written, root+unknown) {
		return ""
	}
	return path.Join(dir, written)
}

// relativeTo returns a function that gives the repository's folder for a path in dir, or "".
func (b *build) relativeTo(dir string) func(string) string {
	return func(written string) string {
		if found := locate(dir, strings.Trim(written, `"'`)); found != "" && b.tree.IsDir(found) {
			return found
		}
		return ""
	}
}

// flagFolders returns the folders that a compiler's arguments name, in the order that it searches them.
func flagFolders(args []string, find func(string) string) (list folders) {
	for _, flags := range [][]string{{"-iquote"}, {"-I", "/I", "--include-directory="}, {"-isystem", "-external:I", "/external:I"}, {"-idirafter"}} {
		for i, arg := range args {
			for _, flag := range flags {
				dir, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimSpace(arg), `"'`), flag)
				if !ok {
					continue
				}
				if dir == "" && i+1 < len(args) {
					dir = strings.TrimSpace(args[i+1])
				}
				if f := (folder{dir: find(dir), quotedOnly: flag == "-iquote"}); f.dir != "" && !slices.Contains(list, f) {
					list = append(list, f)
				}
			}
		}
	}
	return list
}
