package incident

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"corbel/engine/graph"
	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/target"
)

// Frame is a place in the repository that a stack trace names.
type Frame struct {
	Path string `json:"path"`
	// Line is 0 where the trace names a file that was built from this one.
	Line   int32  `json:"line,omitempty"`
	Symbol string `json:"symbol,omitempty"`
	// Node is the id of the file's owner.
	Node string `json:"node"`
	Test bool   `json:"test,omitempty"`
}

func (f Frame) String() string {
	place := f.Path
	if f.Line > 0 {
		place += ":" + strconv.Itoa(int(f.Line))
	}
	if f.Symbol != "" {
		place += " in " + f.Symbol
	}
	return place + ", node:" + f.Node
}

// mention is a frame as it is written.
type mention struct {
	path string
	line int32
	// at is the number of its line in the log, and around that line with the one before it.
	at     int
	around string
}

// Each form has the groups path and line. Java's also has the class, whose package stands for the folders.
var (
	traceForms = forms(
		`File "(?P<path>[^"]+)", line (?P<line>\d+)`,                                      // Python
		`\bat (?:\S+/)?(?P<class>[\w$.]+)\.[\w$<>-]+\((?P<path>\w+\.\w+):(?P<line>\d+)\)`, // Java, Kotlin
		`\bat .* in (?P<path>.+):line (?P<line>\d+)`,                                      // C#
		`\bat .*? \((?P<path>.+?):(?P<line>\d+):\d+\)`,                                    // JavaScript
		`(?:^|\s)at (?:async )?(?P<path>\S.*?\.\w+)(?:\?\S*?)?:(?P<line>\d+):\d+[: {]*$`,  // JavaScript, Rust
		`\t(?P<path>\S.*\.(?:go|s)):(?P<line>\d+)(?: \+0x| fp=|$)`,                        // Go
		"(?:^|\\s)(?:from )?(?P<path>[^\\s:]+\\.\\w+):(?P<line>\\d+):in [`']",             // Ruby
		`(?:^|\s)#\d+ (?P<path>\S.*\.php)\((?P<line>\d+)\)`,                               // PHP
		`(?:Uncaught|error:) .* in (?P<path>\S.*\.php)(?::| on line )(?P<line>\d+)`,       // PHP
		`(?:^|\s)#\d+ +0x\w+ in .* (?P<path>\S+\.\w+):(?P<line>\d+)`,                      // C and C++, by a sanitizer or a debugger
	)
	// placeForms is how compilers and test runners name a place. So do loggers, so these count only beside an error.
	placeForms = forms(`(?P<path>[\pL\pN_@+~./-]*[\pL\pN_]\.[A-Za-z]\w*)[:(](?P<line>\d+)`)
)

func forms(patterns ...string) func() []*regexp.Regexp {
	return sync.OnceValue(func() (all []*regexp.Regexp) {
		for _, pattern := range patterns {
			all = append(all, regexp.MustCompile(pattern))
		}
		return all
	})
}

func mentionsIn(lines []string, known []*regexp.Regexp) (found []mention) {
	for i, line := range lines {
		if len(line) > 1000 || !strings.Contains(line, ".") {
			continue
		}
		for _, form := range known {
			match := form.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			number, _ := strconv.ParseInt(match[form.SubexpIndex("line")], 10, 32) // one that is too large is in no file
			m := mention{match[form.SubexpIndex("path")], int32(number), i, lines[max(0, i-1)] + "\n" + line}
			if class := form.SubexpIndex("class"); class >= 0 {
				m.path = path.Join(path.Dir(strings.ReplaceAll(match[class], ".", "/")), m.path)
			}
			found = append(found, m)
			break
		}
	}
	return found
}

var byName = index.PerShape(func(s *index.Snapshot) map[string][]index.ID {
	ids := map[string][]index.ID{}
	for id, f := range s.Files {
		ids[path.Base(f.Path)] = append(ids[path.Base(f.Path)], index.ID(id))
	}
	return ids
})

var (
	library = lazy.Regexp(`(^|/)(node_modules|site-packages|dist-packages|vendor|gems|rustc|\.cargo|\.rustup|libexec|pkg/mod|lib/(python|ruby)[\d.]*)/|^node:|^/usr/(local/)?(lib|include|go)\b`)
	bundler = lazy.Regexp(`^webpack[\w-]*://[^/]*/(\([\w-]+\)/)?`)
)

// locator finds the files of mentions.
type locator struct {
	s *index.Snapshot
	// dir is the program's folder. here says that the trace is from this checkout, so that a path outside it is a library's.
	dir  string
	here bool
}

func cleaned(written string) string {
	if rest, isURL := strings.CutPrefix(written, "file://"); isURL {
		if written = rest; strings.Contains(rest, "%") {
			written, _ = url.PathUnescape(rest) // a broken one names no file
		}
	}
	return path.Clean(strings.ReplaceAll(bundler().ReplaceAllString(written, ""), `\`, "/"))
}

func (l locator) frames(mentions []mention) (frames []Frame) {
	l.here = slices.ContainsFunc(mentions, func(m mention) bool { return strings.HasPrefix(cleaned(m.path), filepath.ToSlash(l.s.Repo.Root)+"/") })
	for _, m := range mentions {
		if f, found := l.frame(m); found && !slices.Contains(frames, f) {
			frames = append(frames, f)
		}
	}
	return frames
}

func (l locator) frame(m mention) (Frame, bool) {
	written, inside := strings.CutPrefix(cleaned(m.path), filepath.ToSlash(l.s.Repo.Root)+"/")
	if library().MatchString(written) || l.here && path.IsAbs(written) {
		return Frame{}, false
	}
	exact := func(name string) (index.ID, bool) {
		if id, found := l.s.ID(path.Join(l.dir, name)); found && !inside && !path.IsAbs(name) {
			return id, true
		}
		return l.s.ID(name)
	}
	id, found := exact(written)
	if !found && !inside {
		id, found = l.byEnd(written, m)
	}
	if !found && strings.HasSuffix(written, ".js") {
		for _, source := range sourcesOf(written) {
			if id, found = exact(source); found {
				m.line = 0
				break
			}
		}
	}
	if !found || l.s.Files[id].Role == index.Vendored || l.s.Files[id].Skipped != "" {
		return Frame{}, false
	}
	file := l.s.Files[id]
	f := Frame{Path: file.Path, Line: m.line, Node: graph.Of(l.s).Owner(id).ID, Test: file.Role == index.Test}
	if symbol := target.SymbolAt(file.Facts, m.line); symbol != 0 {
		f.Symbol = file.Facts.QualifiedName(symbol)
	}
	return f, true
}

// sourcesOf lists the files that a compiler of TypeScript may have made a file from.
func sourcesOf(built string) (sources []string) {
	bare := "/" + strings.TrimSuffix(built, ".js")
	for _, output := range []string{"/dist/", "/build/", "/out/", "/lib/"} {
		if before, after, found := strings.Cut(bare, output); found {
			sources = append(sources, (before + "/src/" + after + ".ts")[1:], (before + "/" + after + ".ts")[1:])
		}
	}
	return append(sources, bare[1:]+".ts")
}

// byEnd finds the one file whose path ends most like that of a container, a package or another machine.
func (l locator) byEnd(written string, m mention) (best index.ID, found bool) {
	parts, longest := strings.Split(written, "/"), 0
	for _, id := range byName(l.s)[path.Base(written)] {
		file := l.s.Files[id]
		own, n := strings.Split(file.Path, "/"), 0
		for n < min(len(own), len(parts)) && own[len(own)-1-n] == parts[len(parts)-1-n] {
			n++
		}
		if n == 1 && len(parts) > 1 && !l.fits(file, m) || n < longest {
			continue
		}
		best, found, longest = id, n > longest, n
	}
	return best, found
}

// fits tells a file at the top of the program's folder from a library's of the same name, by the function at the line.
func (l locator) fits(file *index.File, m mention) bool {
	if dir := file.Dir(); dir != "." && dir != l.dir || m.line > file.Lines {
		return false
	}
	symbol := target.SymbolAt(file.Facts, m.line)
	if symbol == 0 {
		return file.Language != "Go"
	}
	words := strings.FieldsFunc(strings.ReplaceAll(m.around, m.path, ""), func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.Contains(words, file.Facts.Symbol(symbol).Name) || strings.Contains(m.around, "<module>") || strings.Contains(m.around, "<anonymous>")
}
