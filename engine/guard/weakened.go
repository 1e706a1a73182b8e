package guard

import (
	"context"
	"slices"
	"strings"

	"corbel/engine/change"
	"corbel/engine/guard/testcase"
	"corbel/engine/index"
	"corbel/engine/lazy"
	"corbel/engine/phrase"
)

// test is a test case in one version of a changed file.
type test struct {
	testcase.Case
	file *change.File
	// twin is the same test in the other version, or nil.
	twin *test
}

// weakenedTests reports the tests that a change skips, focuses, empties or deletes.
func weakenedTests(ctx context.Context, set *change.Set) (found []Finding, err error) {
	var before, after []*test
	unread := map[*change.File]bool{}
	for _, f := range set.Files {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		old, now := f.Text()
		before, after = append(before, testsIn(f, f.Old, old)...), append(after, testsIn(f, f.New, now)...)
		unread[f] = f.New != nil && (f.New.Skipped != "" || f.New.Facts.Gap != "")
	}
	pair(before, after)
	for _, t := range after {
		if code, message, fix := t.weakening(); code != "" {
			found = append(found, Finding{Code: code, Action: Review, Path: t.file.Path(), Line: t.Line, Message: t.Name + " " + message, Fix: fix + ", or ask a person to let it pass"}.about(t.Name))
		}
	}
	lost := slices.DeleteFunc(before, func(t *test) bool { return t.twin != nil || t.Group || t.Skipped || t.Empty || unread[t.file] })
	return append(found, deletions(set, lost, after)...), nil
}

func testsIn(f *change.File, version *index.File, lines []string) (tests []*test) {
	if version == nil || version.Role != index.Test && (version.Role != index.Source || version.Language != "Rust") {
		return nil
	}
	for _, c := range testcase.In(version.Path, strings.Join(lines, ""), version.Facts) {
		tests = append(tests, &test{Case: c, file: f})
	}
	return tests
}

// pair finds the twins, by the surest likeness first.
func pair(before, after []*test) {
	body := func(t *test) string { return strings.Join(t.Body, "\n") }
	for _, key := range []func(*test) string{
		func(t *test) string { return t.file.Path() + "\x00" + t.Name + "\x00" + body(t) },
		func(t *test) string { return t.file.Path() + "\x00" + t.Name },
		func(t *test) string { return t.Name },
		body,
	} {
		waiting := map[string][]*test{}
		for _, t := range after {
			if k := key(t); t.twin == nil && k != "" {
				waiting[k] = append(waiting[k], t)
			}
		}
		for _, t := range before {
			if k := key(t); t.twin == nil && len(waiting[k]) > 0 {
				t.twin, waiting[k][0].twin, waiting[k] = waiting[k][0], t, waiting[k][1:]
			}
		}
	}
	for _, t := range after {
		if t.twin == nil && t.Skipped { // it may have been skipped under another name
			lines := setOf(t.Body)
			if i := slices.IndexFunc(before, func(old *test) bool { return old.twin == nil && old.Skipped && mostlyIn(old.Body, lines) }); i >= 0 {
				t.twin, before[i].twin = before[i], t
			}
		}
	}
}

// weakening says how a test of the new version proves less than it did, or than it seems to.
func (t *test) weakening() (code, message, fix string) {
	var was testcase.Case
	if t.twin != nil {
		was = t.twin.Case
	}
	switch {
	case t.Focused && !was.Focused:
		return "test-focused", "is focused, so the other tests do not run", "remove the focus"
	case was.Skipped, t.twin == nil && t.Empty: // a new one with no body is a reminder
	case t.Skipped:
		return "test-skipped", "is skipped", "make it pass"
	case t.twin == nil:
	case t.Abstract && !was.Abstract:
		return "test-skipped", "is no longer collected", "make it pass"
	case t.MayFail && !was.MayFail:
		return "test-skipped", "is now expected to fail", "make it pass"
	case t.Group:
	case t.Empty && !was.Empty, was.Asserts && !t.Asserts && !t.Gained(was):
		return "test-emptied", "no longer checks anything", "restore its checks"
	}
	return "", "", ""
}

// deletions reports the lost tests by file. One asks for a person only if nothing explains it:
// its lines did not move, its file gained nothing in its place, and nothing that it names has left the product.
func deletions(set *change.Set, lost, after []*test) (found []Finding) {
	if len(lost) == 0 {
		return nil
	}
	moved, gone, room := map[string]bool{}, goneWords(set), map[*change.File]int{}
	for _, f := range set.Files {
		added, _ := f.Diff()
		for _, line := range added {
			moved[strings.TrimSpace(line)] = true
		}
	}
	fresh := 0
	for _, t := range after {
		if t.twin == nil && !t.Group && !t.Empty {
			fresh++
			room[t.file] += len(t.Body)
		} else if t.twin != nil && !t.Group {
			room[t.file] += max(0, len(t.Body)-len(t.twin.Body), t.Table-t.twin.Table)
		}
	}
	var replaced []string
	unexplained := map[*change.File][]string{}
	for _, t := range lost {
		words := identifier().FindAllString(t.Name+" "+strings.Join(t.Body, " "), -1)
		switch {
		case mostlyIn(t.Body, moved), slices.ContainsFunc(words, func(word string) bool { return gone[word] }), subjectGone(set, t.file):
		case room[t.file] > 0 || t.file.New == nil && fresh > 0:
			replaced = append(replaced, t.Name)
		default:
			unexplained[t.file] = append(unexplained[t.file], t.Name)
		}
	}
	for _, f := range set.Files {
		if names := unexplained[f]; names != nil {
			found = append(found, Finding{
				Code: "test-deleted", Action: Review, Path: f.Path(), Message: "deleted while the code under test stays: " + phrase.Few(names),
				Fix: "restore the tests, or ask a person to let it pass",
			}.about(names...))
		}
	}
	if replaced != nil {
		found = append(found, Finding{Code: "test-replaced", Message: "tests gave way to others: " + phrase.Few(replaced), Fix: "check that their cases are still covered"}.about())
	}
	return found
}

var identifier = lazy.Regexp(`[\pL_][\pL\pN_]{2,}`)

// goneWords returns the names of the symbols that left the product, and the words that a changed source file had and none has now.
func goneWords(set *change.Set) map[string]bool {
	gone, kept := map[string]bool{}, map[string]bool{}
	for _, f := range set.Files {
		if !isProduct(f) {
			continue
		}
		_, removed := f.Diff()
		_, now := f.Text()
		for _, word := range identifier().FindAllString(strings.Join(removed, ""), -1) {
			gone[word] = true
		}
		for _, word := range identifier().FindAllString(strings.Join(now, ""), -1) {
			kept[word] = true
		}
	}
	for word := range kept {
		delete(gone, word)
	}
	for _, f := range set.Files {
		for _, symbol := range f.Symbols {
			if symbol.How == change.Removed && isProduct(f) {
				gone[symbol.Name[strings.LastIndexByte(symbol.Name, '.')+1:]] = true
			}
		}
	}
	return gone
}

// subjectGone reports whether the source file that a test file is named after was removed.
func subjectGone(set *change.Set, tests *change.File) bool {
	return slices.ContainsFunc(set.Files, func(f *change.File) bool {
		return f.How == change.Removed && isProduct(f) && subjectOf(f.Path()) == subjectOf(tests.Path())
	})
}

func setOf(lines []string) map[string]bool {
	set := map[string]bool{}
	for _, line := range lines {
		set[line] = true
	}
	return set
}

// mostlyIn reports whether over half of the text of some lines is in a set of lines.
func mostlyIn(lines []string, set map[string]bool) bool {
	balance := 0
	for _, line := range lines {
		if set[line] {
			balance += len(line)
		} else {
			balance -= len(line)
		}
	}
	return balance > 0
}
