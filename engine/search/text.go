package search

import (
	"context"
	"slices"
	"strings"

	"corbel/engine/index"
	"corbel/engine/index/terms"
)

// Line is a line of text that matches a query.
type Line struct {
	File   *index.File
	Number int
	// Text has passed the privacy gate, and a secret in it is a mark.
	Text string
	// Column is the byte of Text at which the match begins.
	Column int
}

// Text is what a search of the files' text found.
type Text struct {
	Lines []Line
	// Matched is the part of the query that the lines hold. It is less than all
	// of the query if no line holds that.
	Matched string
	// More says that other lines match too, and Files is the most files that they all can be in.
	More  bool
	Files int
}

const (
	// fairShare is how many lines of one file are shown while other files wait.
	fairShare = 3
	// shortestPhrase is the fewest words of a message that are worth finding by themselves.
	shortestPhrase = 3
	// mostPhrases bounds the parts of a message that are tried.
	mostPhrases = 300
)

// Text returns up to limit lines that hold a query, whatever its letter case.
// It looks for whole words, where the parts of an identifier count as words.
// Failing that it looks inside words, and then for the longest phrase of the
// query, since a message has values where its source has placeholders.
// Secrets never match, so that searching cannot spell one out.
func (s Scope) Text(ctx context.Context, query string, limit int) (Text, error) {
	finder := finder{scope: s, limit: limit, read: map[*index.File]string{}}
	found := finder.find(ctx, query, true)
	if len(found.Lines) == 0 {
		found = finder.find(ctx, query, false)
	}
	for _, phrase := range phrases(query) {
		if len(found.Lines) > 0 {
			break
		}
		found = finder.find(ctx, phrase, true)
	}
	return found, context.Cause(ctx)
}

// phrases returns the shorter runs of a query's words, longest first.
func phrases(query string) []string {
	words := strings.Fields(query)
	var runs []string
	for n := len(words) - 1; n >= shortestPhrase; n-- {
		for i := 0; i+n <= len(words) && len(runs) < mostPhrases; i++ {
			runs = append(runs, strings.Trim(strings.Join(words[i:i+n], " "), `:;,."'`))
		}
	}
	return runs
}

type finder struct {
	scope Scope
	limit int
	// read keeps the files that one phrase needed for the next.
	read map[*index.File]string
}

func (f finder) find(ctx context.Context, query string, whole bool) Text {
	files := f.candidates(query, whole)
	found := Text{Matched: query, Files: len(files)}
	var spare []Line
	for _, file := range files {
		if len(found.Lines) > f.limit || ctx.Err() != nil {
			break
		}
		source, ok := f.read[file]
		if !ok {
			source, _ = f.scope.snapshot.Source(file) // a file that has just changed matches nothing
			if whole {
				f.read[file] = source
			}
		}
		lines := f.linesOf(file, source, query, whole, max(fairShare, f.limit+1-len(found.Lines)-len(spare)))
		share := min(len(lines), fairShare)
		found.Lines, spare = append(found.Lines, lines[:share]...), append(spare, lines[share:]...)
	}
	found.Lines = append(found.Lines, spare...)
	if found.More = len(found.Lines) > f.limit; found.More {
		found.Lines = found.Lines[:f.limit]
	}
	return found
}

// candidates returns the files that have the words of a query.
func (f finder) candidates(query string, whole bool) []*index.File {
	name := NewName(query)
	if !whole && len(name.parts) > 0 { // the first and last may be the ends of longer words
		name.parts = name.parts[1:max(1, len(name.parts)-1)]
	}
	var files []*index.File
	for _, file := range f.scope.Files {
		if file.Skipped == "" && name.mayBeIn(file.Words) {
			files = append(files, file)
		}
	}
	return files
}

func (f finder) linesOf(file *index.File, source, query string, whole bool, limit int) []Line {
	lower := strings.ToLower(query)
	if !strings.Contains(strings.ToLower(source), lower) {
		return nil
	}
	var lines []Line
	var redacted []string
	number := 0
	for text := range strings.Lines(source) {
		if number++; column(text, lower, whole) < 0 {
			continue
		}
		text, blockedBy := f.scope.snapshot.Gate.ScreenLines(source, number, number)
		if blockedBy != "" {
			if redacted == nil {
				redacted = strings.Split(f.scope.snapshot.Gate.Redact(source), "\n")
			}
			text = redacted[number-1]
		}
		if at := column(text, lower, whole); at >= 0 {
			lines = append(lines, Line{file, number, text, at})
		}
		if len(lines) == limit {
			break
		}
	}
	return lines
}

// column returns where a line holds a query that is in lower case, or -1.
func column(line, query string, whole bool) int {
	lower := strings.ToLower(line)
	at := strings.Index(lower, query)
	if at < 0 || !whole {
		return min(at, len(line))
	}
	if len(lower) != len(line) { // the offsets of one do not fit the other
		line = lower
	}
	tokens := slices.Collect(terms.Tokens(line))
	splitsWord := func(at int) bool {
		i, _ := slices.BinarySearchFunc(tokens, at, func(t terms.Token, at int) int { return t.Start - at })
		return i > 0 && at < tokens[i-1].End
	}
	for splitsWord(at) || splitsWord(at+len(query)) {
		next := strings.Index(lower[at+1:], query)
		if next < 0 {
			return -1
		}
		at += 1 + next
	}
	return at
}
