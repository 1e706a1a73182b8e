package plan

import (
	"reflect"
	"slices"
	"strings"

	"corbel/engine/document"
	"corbel/engine/lazy"
)

// frontEdit changes the front matter of a page, and keeps the comments and the items that it need not touch.
type frontEdit struct {
	page
	// comments are by line of the file.
	comments map[int32]string
}

// span is the lines of a file from first up to, and without, end.
type span struct{ first, end int32 }

// renderFront replaces the lines of each key that has changed, and adds new keys at the end.
func renderFront(p page, old, now Record) string {
	e, lines, added := frontEdit{p, document.YAMLComments(p.yaml())}, slices.Clone(p.front), ""
	keys, _ := p.keys()
	margin := ""
	if len(keys.Items) > 0 {
		line := e.line(keys.Items[0].Line)
		margin = line[:len(line)-len(strings.TrimLeft(line, " "))]
	}
	was, is := valuesOf(old), valuesOf(now)
	for i := range is {
		first := old.Head().lines[is[i].Key]
		if entry := emit(is[i]); entry == emit(was[i]) {
			continue
		} else if first == 0 {
			added += indented(entry, margin)
			continue
		}
		at := span{first, int32(len(p.lead)+len(p.front)) + 1}
		written := slices.IndexFunc(keys.Items, func(v document.Value) bool { return v.Line == first })
		if next := slices.IndexFunc(keys.Items, func(v document.Value) bool { return v.Line > first }); next >= 0 {
			at.end = keys.Items[next].Line
		}
		for at.end > first+1 && e.isRemark(at.end-1) && !e.isIndentedComment(at.end-1) {
			at.end-- // a comment there is about the next key
		}
		clear(lines[e.index(first):e.index(at.end)])
		if items := e.items(keys.Items[written], at); len(items) > 0 && len(items) == len(was[i].Items) && is[i].Items != nil {
			lines[e.index(first)] = e.line(first) + e.editList(items, was[i].Items, is[i].Items)
		} else if !isEmpty(is[i]) {
			lines[e.index(first)] = e.withComments(emit(is[i]), margin, at, first)
		}
	}
	return strings.Join(lines, "") + added
}

func (e frontEdit) index(line int32) int   { return int(line) - len(e.lead) - 1 }
func (e frontEdit) line(line int32) string { return e.front[e.index(line)] }

// isRemark reports whether a line is empty, or only a comment.
func (e frontEdit) isRemark(line int32) bool {
	return strings.TrimSpace(e.line(line)) == e.comments[line]
}

func (e frontEdit) isIndentedComment(line int32) bool {
	return e.comments[line] != "" && e.line(line)[0] != '#'
}

// item is an item of a list with the comments above it. start is the line of its dash.
type item struct {
	span
	start int32
}

var dash = lazy.Regexp(`^( *)- `)

// items divides a key's lines among the items of its list. It returns nil unless each starts a line of its own.
func (e frontEdit) items(list document.Value, at span) (items []item) {
	last := at.first
	for _, v := range list.Items {
		if v.Key != "" || v.Line <= last || v.Line >= at.end || !dash().MatchString(e.line(v.Line)) {
			return nil
		}
		first := v.Line
		for first > last+1 && e.isRemark(first-1) {
			first--
		}
		if items != nil {
			items[len(items)-1].end = first
		} else if first != at.first+1 {
			return nil
		}
		items, last = append(items, item{span{first, at.end}, v.Line}), v.Line
	}
	return items
}

// editList keeps the lines of each item that stays, and gives an item that has changed the comments of the one before.
func (e frontEdit) editList(items []item, was, is []document.Value) string {
	origin, taken := slices.Repeat([]int{-1}, len(is)), make([]bool, len(was))
	for _, same := range []func(old, now int) bool{
		func(old, now int) bool { return reflect.DeepEqual(was[old], is[now]) },
		func(old, now int) bool { return nameOf(was[old]) == nameOf(is[now]) },
		func(old, now int) bool { return len(is) >= len(was) && old == now },
	} {
		for now := range is {
			for old := 0; old < len(was) && origin[now] < 0; old++ {
				if !taken[old] && same(old, now) {
					origin[now], taken[old] = old, true
				}
			}
		}
	}
	var text strings.Builder
	margin := dash().FindStringSubmatch(e.line(items[0].start))[1]
	for now, old := range origin {
		switch {
		case old < 0:
			text.WriteString(indented(emit(is[now]), margin))
		case reflect.DeepEqual(was[old], is[now]):
			text.WriteString(strings.Join(e.front[e.index(items[old].first):e.index(items[old].end)], ""))
		default:
			text.WriteString(e.withComments(emit(is[now]), margin, items[old].span, items[old].start))
		}
	}
	return text.String()
}

// nameOf returns an item's text, or that of its first key, which tells an edge or a criterion from the others.
func nameOf(v document.Value) string {
	if v.Items != nil {
		return emit(v.Items[0])
	}
	return v.Text
}

// withComments gives an entry the comments of the lines that it replaces: that of the line numbered start goes beside it, and the others above.
func (e frontEdit) withComments(entry, margin string, at span, start int32) string {
	var above strings.Builder
	for line := at.first; line < at.end; line++ {
		if comment := e.comments[line]; comment != "" && line == start {
			entry = strings.Replace(entry, "\n", " "+comment+"\n", 1)
		} else if comment != "" {
			above.WriteString(comment + "\n")
		}
	}
	return indented(above.String()+entry, margin)
}
