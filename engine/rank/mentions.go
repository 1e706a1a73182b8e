package rank

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"corbel/engine/index"
	"corbel/engine/index/terms"
	"corbel/engine/lang"
)

// mention is a file that a task points at.
type mention struct {
	id index.ID
	// line is the line that it points at, or 0.
	line int
	// symbol is the name of the declaration that it points at, or empty.
	symbol   string
	strength float64
	reason   string
	// spelt is set if the task has the file's whole path, and not in a stack trace.
	spelt bool
}

func (m mention) repeats(other mention) bool { return m.line == other.line && m.symbol == other.symbol }

const (
	// maxPerFile is the most mentions that are kept of one file.
	maxPerFile = 6
	// vague is the most files that a name may stand for and still point at them.
	vague = 4
	// A task with over fewPaths paths holds a listing or a trace, and does not ask for each.
	fewPaths = 5
	// maxMentions is the most paths, and the most names, that are looked up.
	maxMentions = 100
)

// pathPattern matches a path and any line after it, as people and stack traces write them:
//
//	File "/srv/app/db.py", line 12, in connect    Python
//	at connect (/srv/app/db.js:12:5)              JavaScript, and much the same in Go, Rust, Ruby and C
//	at com.shop.Db.connect(Db.java:12)            Java, where the package stands for the folders
//	in C:\app\Db.cs:line 12                       C#
//	#0 /srv/app/Db.php(12), or ... on line 12     PHP
var pathPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:([\w$.]+)\.[\w$<>]+\()?([\pL\pN_@+~./\\\[\]-]*[\pL\pN_\]]\.[A-Za-z]\w*)(?:(?:", line |:line | on line |:|#L|\()(\d+)(?:, in (\w+))?)?`)
})

// pathMentions finds the files that a task names by path. Of a stack trace, the
// frames nearest the failure count most.
func (r *Ranking) pathMentions(task string) []mention {
	matches := pathPattern().FindAllStringSubmatch(task, -1)
	if strings.Contains(task, "most recent call last") {
		slices.Reverse(matches)
	}
	var found []mention
	depths := map[index.ID]int{}
	for _, match := range matches {
		written := strings.TrimLeft(strings.ReplaceAll(match[2], `\`, "/"), "[")
		line, _ := strconv.Atoi(match[3])
		if class := match[1]; class != "" && line > 0 && !strings.Contains(written, "/") {
			written = path.Join(path.Dir(strings.ReplaceAll(class, ".", "/")), written)
		}
		ids := r.filesAt(written)
		for _, id := range ids {
			m := mention{id: id, line: line, symbol: match[4], strength: namedPath / float64(len(ids)), reason: "named in the task"}
			m.spelt = strings.Contains(written, "/") && strings.TrimPrefix(written, "./") == r.snapshot.Files[id].Path && len(matches) <= fewPaths
			if line == 0 && !strings.Contains(written, "/") {
				m.strength *= cmp.Or(priorOf(r.snapshot.Files[id]), 1)
			}
			if line > 0 {
				if _, ok := depths[id]; !ok {
					depths[id] = len(depths)
				}
				m.strength, m.reason = m.strength*namedLine/namedPath/math.Sqrt(float64(1+depths[id])), fmt.Sprintf("the task points at line %d", line)
			}
			found = append(found, m)
		}
		if len(found) >= maxMentions {
			break
		}
	}
	return found
}

// raiseNamed puts the files whose paths a task spells out close behind the best, whatever their words.
func (r *Ranking) raiseNamed() {
	for id, mentions := range r.mentions {
		if slices.ContainsFunc(mentions, func(m mention) bool { return m.spelt }) {
			best, _ := r.top(1, r.isTest(id))
			r.scores[id] = max(r.scores[id], spelledShare*best[0].Score)
		}
	}
}

// filesAt returns the files whose paths end most like a path from another machine.
func (r *Ranking) filesAt(written string) []index.ID {
	if id, ok := r.snapshot.ID(strings.TrimPrefix(written, "./")); ok {
		return []index.ID{id}
	}
	parts := strings.Split(path.Clean(written), "/")
	var best []index.ID
	longest := 0
	for _, id := range r.layout.byName[parts[len(parts)-1]] {
		own := strings.Split(r.snapshot.Files[id].Path, "/")
		n := commonEnd(own, parts)
		// A library's frame may share a name with a file here, but not its folder too.
		if n == 1 && len(parts) > 1 && (len(own) > 1 || installed(parts)) || r.layout.places[id] < 0 && len(parts) == 1 {
			continue
		}
		if n > longest {
			best, longest = nil, n
		}
		if n == longest {
			best = append(best, id)
		}
	}
	if len(best) > vague {
		return nil
	}
	return best
}

func commonEnd(a, b []string) (n int) {
	for n < len(a) && n < len(b) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}

// installed reports whether a path is in a folder where packages are installed.
func installed(parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool {
		return slices.Contains([]string{"site-packages", "dist-packages", "node_modules", ".cargo", "mod", "usr"}, part)
	})
}

var namePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`?[A-Za-z_]\\w*(?:(?:\\.|::)[A-Za-z_]\\w*)*[(`]?") })

// nameMentions finds the files that declare the identifiers of a task, and
// those that its dotted names are the modules of.
func (r *Ranking) nameMentions(task string) []mention {
	var names [][]string
	var sought []terms.Term
	seen := map[string]bool{}
	for _, written := range namePattern().FindAllString(task, -1) {
		name := strings.Trim(written, "`(")
		if seen[name] || len(seen) == maxMentions || name == written && !looksLikeCode(name) {
			continue
		}
		parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == ':' })
		seen[name], names = true, append(names, parts)
		if term := terms.Of(parts[len(parts)-1]); !slices.Contains(sought, term) {
			sought = append(sought, term)
		}
	}
	if len(names) == 0 {
		return nil
	}
	sieve, holders := terms.NewSieve(sought), make([][]index.ID, len(sought))
	for _, id := range slices.Concat(r.layout.files.ids, r.layout.tests.ids) {
		sieve.Sift(r.snapshot.Files[id].Names, func(place, _ int) { holders[place] = append(holders[place], id) })
	}
	var found []mention
	for _, parts := range names {
		place, _ := sieve.Place(terms.Of(parts[len(parts)-1]))
		found = append(append(found, r.modules(parts)...), r.declarations(parts, holders[place])...)
	}
	return found
}

// looksLikeCode reports whether a name could not be a word of prose.
func looksLikeCode(name string) bool {
	return strings.ContainsAny(name, "_.:") || name[1:] != strings.ToLower(name[1:]) && name != strings.ToUpper(name)
}

// modules finds the file of the longest module that a dotted name starts with.
func (r *Ranking) modules(parts []string) []mention {
	for n := len(parts); n > 1; n-- {
		for _, ending := range []string{".py", "/__init__.py", ".java", ".kt", ".rs", "/mod.rs"} {
			name := strings.Join(parts[:n], "/") + ending
			if ids := r.filesAt(name); len(ids) == 1 && strings.HasSuffix("/"+r.snapshot.Files[ids[0]].Path, "/"+name) {
				return []mention{{id: ids[0], strength: namedModule, reason: "module " + strings.Join(parts[:n], ".")}}
			}
		}
	}
	return nil
}

// declarations finds which of some files, the tests last, declare a name. Its qualifier, if it has one, chooses among several.
func (r *Ranking) declarations(parts []string, candidates []index.ID) []mention {
	name, qualifier := parts[len(parts)-1], ""
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	}
	var owned, others []mention
	inCode := false
	for _, id := range candidates {
		if inCode && r.isTest(id) { // a test's stand-in does not count beside the real thing
			break
		}
		if len(owned) > vague || qualifier == "" && len(others) > vague {
			return nil
		}
		file, m, owner := r.snapshot.Files[id], mention{id: id, symbol: name}, false
		for i := range file.Facts.Symbols {
			if file.Facts.Symbols[i].Name == name && !owner {
				full := file.Facts.QualifiedName(lang.SymbolID(i + 1))
				m.line, m.reason = int(file.Facts.Symbols[i].Line), "declares "+full
				owner = qualifier != "" && (strings.HasSuffix("."+full, "."+qualifier+"."+name) || cmp.Or(file.Facts.Package, stemOf(file.Path)) == qualifier)
			}
		}
		if owner {
			owned = append(owned, m)
		} else if m.line > 0 && (qualifier == "" || looksLikeCode(name)) {
			others = append(others, m)
		}
		inCode = inCode || len(owned)+len(others) > 0 && !r.isTest(id)
	}
	if len(owned) == 0 {
		owned = others
	}
	if len(owned) > vague {
		return nil
	}
	for i := range owned {
		if owned[i].strength = namedSymbol / float64(len(owned)); !looksLikeCode(strings.Join(parts, ".")) {
			owned[i].strength *= plainShare
		}
	}
	return owned
}
