package python

import (
	"path"
	"slices"
	"strings"
)

// layout says which modules each folder offers.
type layout struct {
	modules map[member]module
	// sources are the Python files, sorted.
	sources []string
}

// member is a name in a folder.
type member struct{ dir, name string }

// module is what a name in a folder stands for. A namespace package has only a dir.
type module struct {
	file, dir string
	rank      int
}

// forms are the files that can make a module, in the order that Python and then a type checker prefer them.
var forms = [...]string{"/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx"}

func newLayout(paths []string) *layout {
	l := &layout{modules: map[member]module{}}
	for _, file := range paths {
		rank := slices.IndexFunc(forms[:], func(form string) bool { return strings.HasSuffix(file, form) })
		if rank < 0 {
			continue
		}
		l.sources = append(l.sources, file)
		m, stem := module{file: file, rank: rank}, strings.TrimSuffix(file, forms[rank])
		if forms[rank][0] == '/' {
			m.dir = stem
		}
		at := split(stem)
		if old, ok := l.modules[at]; !ok || m.rank < old.rank {
			l.modules[at] = m
		}
		for dir := at.dir; dir != "."; dir = split(dir).dir {
			if _, ok := l.modules[split(dir)]; !ok {
				l.modules[split(dir)] = module{dir: dir, rank: len(forms)}
			}
		}
	}
	return l
}

func split(file string) member {
	if i := strings.LastIndexByte(file, '/'); i >= 0 {
		return member{file[:i], file[i+1:]}
	}
	return member{".", file}
}

// initFile returns the __init__ file of a folder, or "".
func (l *layout) initFile(dir string) string {
	if dir == "." {
		return l.modules[member{".", "__init__"}].file
	}
	if m := l.modules[split(dir)]; m.dir != "" {
		return m.file
	}
	return ""
}

// isPackage reports whether dir is a regular package that an import can name.
func (l *layout) isPackage(dir string) bool {
	return dir != "." && l.initFile(dir) != "" && isIdentifier(path.Base(dir))
}

// baseDir returns the nearest folder, from dir upwards, that is not a package.
func (l *layout) baseDir(dir string) string {
	for l.isPackage(dir) {
		dir = split(dir).dir
	}
	return dir
}
