package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"corbel/engine/index"
	"corbel/engine/lang"
	"corbel/engine/launch"
	"corbel/engine/lists"
	"corbel/engine/phrase"
	"corbel/engine/plan"
	"corbel/engine/semantic"
	"corbel/engine/skill"
	"corbel/engine/worktree"
)

var statusTool = Tool{
	Name:    "status",
	Summary: "Show what is indexed, and what is not and why",
	Description: "What is indexed: files by language, symbols and imports, and why any file was skipped or partly read, " +
		"or an import unresolved. Use it if an answer seems to miss something.",
	Example:  `{}`,
	ReadOnly: true,
	handler:  handle(status),
}

type statusInput struct {
	Limit int `json:"limit,omitempty" jsonschema_description:"Most per list. Default 10, up to 10000."`
	Where
}

type statusAnswer struct {
	Version string `json:"version"`
	Branch  string `json:"branch"`
	Commit  string `json:"commit"`
	// Viewer is null where there is none, and is otherwise filled in as for every answer.
	Viewer *string `json:"viewer"`
	// Daemon is null when the command worked in its own process.
	Daemon     *daemonStatus                      `json:"daemon"`
	Index      indexStatus                        `json:"index"`
	Skipped    lists.Part[lang.Problem]           `json:"skipped"`
	Partial    lists.Part[lang.Problem]           `json:"partial"`
	Unresolved lists.Part[index.UnresolvedImport] `json:"unresolved"`
	Questions  lists.Part[noteThread]             `json:"questions,omitzero"`
	Plan       *planStatus                        `json:"plan,omitempty"`
	Todos      *todoStatus                        `json:"todos,omitempty"`
	Services   []launch.Status                    `json:"services,omitempty"`
	Semantic   *semantic.Status                   `json:"semantic,omitempty"`
	// Mistakes are those in the files of memories and skills.
	Mistakes lists.Part[plan.Problem] `json:"mistakes,omitzero"`
	recordsStatus
	Automations automationStatus `json:"automations,omitzero"`
}

type daemonStatus struct {
	PID int `json:"pid"`
}

type indexStatus struct {
	Files     int              `json:"files"`
	Symbols   int              `json:"symbols"`
	Imports   int              `json:"imports"`
	Languages []languageStatus `json:"languages"`
	Watching  bool             `json:"watching"`
	Notes     []string         `json:"notes"`
}

type languageStatus struct {
	Name   string `json:"name"`
	Files  int    `json:"files"`
	Parsed bool   `json:"parsed"`
}

func status(ctx context.Context, c *call, in statusInput) (*statusAnswer, error) {
	limit, err := bounded("limit", in.Limit, 10, 1, 10000)
	if err != nil {
		return nil, err
	}
	gaps := c.Gaps()
	a := &statusAnswer{
		Version:    c.request.Host.Version,
		Index:      c.indexStatus(),
		Skipped:    lists.PartOf(binariesLast(gaps.Skipped), limit),
		Partial:    lists.PartOf(gaps.Partial, limit),
		Unresolved: lists.PartOf(gaps.Unresolved, limit),
	}
	if open := worktree.Questions(ctx, c.desk(), c.Snapshot, c.workspace.IndexOf); len(open) > 0 {
		a.Questions = c.noteThreads(open, limit)
	}
	if a.Plan, err = c.planStatus(ctx, limit); err != nil {
		return nil, err
	}
	a.recordsStatus = c.recordsStatus(ctx, limit)
	a.Todos, a.Services = c.todoStatus(ctx, limit), c.activeServices(ctx)
	a.Automations, a.Semantic = c.automationStatus(ctx, limit), c.workspace.Semantic.Status(ctx, c.Snapshot)
	if mistakes := c.mistakes(ctx); len(mistakes) > 0 {
		a.Mistakes = lists.PartOf(mistakes, limit)
	}
	if pid := c.request.Host.DaemonPID; pid != 0 {
		a.Daemon = &daemonStatus{pid}
	}
	a.Branch, a.Commit, err = c.Repo.Head(ctx)
	return a, err
}

// binariesLast keeps a folder of pictures from hiding the files that matter.
func binariesLast(skipped []lang.Problem) []lang.Problem {
	var others, binaries []lang.Problem
	for _, problem := range skipped {
		if problem.Reason == index.SkippedBinary {
			binaries = append(binaries, problem)
		} else {
			others = append(others, problem)
		}
	}
	return append(others, binaries...)
}

func (c *call) indexStatus() indexStatus {
	s := indexStatus{Files: len(c.Files), Imports: c.Gaps().Imports, Languages: []languageStatus{}, Notes: []string{}}
	byName := map[string]languageStatus{}
	for _, file := range c.Files {
		s.Symbols += len(file.Facts.Symbols)
		if known := byName[file.Language]; file.Language != "" && file.Skipped == "" {
			byName[file.Language] = languageStatus{file.Language, known.Files + 1, known.Parsed || file.Parsed()}
		}
	}
	for _, language := range byName {
		s.Languages = append(s.Languages, language)
	}
	slices.SortFunc(s.Languages, func(a, b languageStatus) int { return cmp.Or(b.Files-a.Files, cmp.Compare(a.Name, b.Name)) })

	w := c.workspace
	if s.Watching = w.Index.Unwatched() == ""; !s.Watching {
		s.Notes = append(s.Notes, "every file is compared on each call, as "+w.Index.Unwatched())
	}
	if w.CacheErr != nil {
		s.Notes = append(s.Notes, fmt.Sprintf("the index is held in memory only (%v)", w.CacheErr))
	} else if note := w.Cache.Note(); note != "" {
		s.Notes = append(s.Notes, note)
	}
	return s
}

func (a *statusAnswer) write(p *page) {
	p.line("The index is current: %s, %s, %s.", phrase.Count(a.Index.Files, "file"), phrase.Count(a.Index.Symbols, "symbol"), phrase.Count(a.Index.Imports, "import"))
	byParsed := map[bool][]string{}
	for _, language := range a.Index.Languages {
		byParsed[language.Parsed] = append(byParsed[language.Parsed], fmt.Sprint(language.Name, " ", language.Files))
	}
	if parsed := byParsed[true]; parsed != nil {
		p.line("Parsed: %s", strings.Join(parsed, ", "))
	}
	if others := byParsed[false]; others != nil {
		p.line("Searchable only: %s", strings.Join(others, ", "))
	}
	p.line("Branch: %s at %s", cmp.Or(a.Branch, "none"), cmp.Or(a.Commit[:min(10, len(a.Commit))], "no commit"))
	if a.Daemon != nil {
		p.line("corbel %s, daemon %d", a.Version, a.Daemon.PID)
	} else {
		p.line("corbel %s, with no daemon", a.Version)
	}
	for _, note := range a.Index.Notes {
		p.line("Note: %s.", note)
	}
	a.writeSemantic(p)
	a.recordsStatus.write(p)
	a.Todos.write(p)
	writeServices(p, a.Services)
	a.Automations.write(p)
	a.Plan.write(p)
	writeCounted(p, "Mistakes in memories and skills", a.Mistakes, raiseLimit, writeMistake)
	writeThreads(p, "Open questions", a.Questions)
	writeProblems(p, "Skipped", a.Skipped)
	writeProblems(p, "Partly read", a.Partial)
	writeCounted(p, "Unresolved imports", a.Unresolved, raiseLimit, func(p *page, imp index.UnresolvedImport) {
		p.line("  %s:%d %q: %s", imp.Path, imp.Line, imp.Spec, imp.Reason)
	})
}

func writeProblems(p *page, title string, problems lists.Part[lang.Problem]) {
	writeCounted(p, title, problems, raiseLimit, func(p *page, problem lang.Problem) {
		if problem.Reason == index.SkippedName {
			problem.Path = strconv.Quote(problem.Path)
		}
		p.line("  %s: %s", problem.Path, problem.Reason)
	})
}

// mistakes lists the mistakes in the files of memories and skills, whose absence nobody would otherwise notice.
func (c *call) mistakes(ctx context.Context) []plan.Problem {
	_, problems := skill.Load(c.Repo.Root)
	problems = slices.DeleteFunc(problems, func(p plan.Problem) bool { return c.Gate.Names(p.Path) })
	if set, err := c.memories(ctx); err == nil { // status says elsewhere why the records cannot be read
		return slices.Concat(set.Problems, problems)
	}
	return problems
}

func (a *statusAnswer) writeSemantic(p *page) {
	switch s := a.Semantic; {
	case s == nil:
	case s.Error != "":
		p.line("Semantic search is on and cannot be used: %s.", s.Error)
	case s.Embedded < s.Texts:
		p.line("Semantic search with %s: %d of %d texts are embedded; %s.", s.Model, s.Embedded, s.Texts, restOfMeaning(a.Daemon != nil))
	default:
		p.line("Semantic search with %s is current: %s.", s.Model, phrase.Count(s.Texts, "text"))
	}
	if a.Semantic != nil && a.Semantic.Unsaved != "" {
		p.line("Note: its vectors are held in memory only (%s).", a.Semantic.Unsaved)
	}
}
