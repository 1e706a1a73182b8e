package rank

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lazy"
)

// pathPattern matches a path and any line after it, as people and stack traces write them:
//
//	File "/srv/app/db.py", line 12, in connect    Python
//	at connect (/srv/app/db.js:12:5)              JavaScript, and much the same in Go, Rust, Ruby and C
//	at com.shop.Db.connect(Db.java:12)            Java, where the package stands for the folders
//	in C:\app\Db.cs:line 12                       C#
//	#0 /srv/app/Db.php(12), or ... on line 12     PHP
var pathPattern = lazy.Regexp(`(?:([\w$.]+)\.[\w$<>]+\()?([\pL\pN_@+~./\\\[\]-]*[\pL\pN_\]]\.[A-Za-z]\w*)(?:(?:", line |:line | on line |:|#L|\()(\d+)(?:, in (\w+))?)?`)

// pathMentions finds the files that a task names by path. Of a stack trace, the
// frames nearest the failure count most.
func (r *Ranking) pathMentions(task string) []mention {
	matches, frames := pathPattern().FindAllStringSubmatch(task, -1), framesOf(task)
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
		if built, ok := strings.CutSuffix(written, ".js"); ok && ids == nil && line > 0 && !strings.Contains(built, "node_modules/") {
			ids, line = r.filesAt(built+".ts"), 0 // the compiler kept the names, and not the lines
		}
		for _, id := range ids {
			m := mention{id: id, line: line, symbol: frames[match[0]].function, code: frames[match[0]].code, strength: namedPath / float64(len(ids)), reason: "named in the task"}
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
		if n == 1 && len(parts) > 1 && (len(own) > 1 || installed(parts)) || r.layout.slots[id] < 0 && len(parts) == 1 {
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
