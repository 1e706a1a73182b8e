// Package script says what a line of shell would run, without running it. It follows
// the line into the package scripts, Makefile targets and shell files of a repository.
package script

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"corbel/engine/index"
	"corbel/engine/inventory/shell"
)

// Limits on what is read.
const (
	maxLine = 64 << 10
	// maxScript bounds the nesting too, which the parser follows by recursion.
	maxScript = 128 << 10
	maxSteps  = 2000
	maxDepth  = 12
)

// Script is all that a line would run.
type Script struct {
	// Steps has each step before those that it leads to.
	Steps []Step
	// Definitions are the texts in the repository that say what the steps do.
	Definitions []Definition
	// Plain says that the line itself only runs programs, joined by &&, with words that need no expanding.
	Plain bool
	// Err is set if some of it could not be read.
	Err error
}

// Step is one program with its arguments. A word that needs expanding is as it was written.
type Step struct {
	shell.Step
	// Dir is its folder, from the checkout's root. It is "" where that is unknown or outside.
	Dir string
	// Depth is 0 in the line itself, and grows with each script on the way.
	Depth int
	// Leads says that later steps are what this one runs.
	Leads bool
	// Decides says that the line succeeds only if this step runs and succeeds.
	Decides bool
	// Inputs are the steps whose output it reads, by a pipe or by a substitution.
	Inputs []Step
}

// Definition is a script's text, or a whole file.
type Definition struct {
	Path string
	// Name and Text are empty for a whole file.
	Name, Text string
}

// Read follows a line that runs in the root of a checkout, with pipefail set.
func Read(s *index.Snapshot, line string) *Script {
	r := &reader{Script: &Script{Plain: true}, s: s, open: map[Definition]bool{}}
	if len(line) > maxLine {
		r.fail(fmt.Errorf("it is longer than %d bytes", maxLine))
	} else {
		r.text(line, nil, place{dir: new("."), decides: true, pipefail: true})
	}
	return r.Script
}

// Own returns the steps of the line itself.
func (s *Script) Own() []Step {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(step Step) bool { return step.Depth > 0 })
}

// Line gives the step with its folder, the same however it was quoted.
func (s Step) Line() string {
	if s.Dir == "." {
		return s.String()
	}
	return "cd " + shell.Quote(s.Dir) + " && " + s.String()
}

type reader struct {
	*Script
	s *index.Snapshot
	// open has the definitions that are being read, so that a cycle ends.
	open map[Definition]bool
}

// place is the state of the shell where a statement stands.
type place struct {
	// dir is shared by the statements of one shell, as cd changes it.
	dir                        *string
	env                        []string
	depth                      int
	decides, pipefail, errexit bool
	// midway says that the shell has more to run, so that a failure here counts only by errexit.
	midway bool
	inputs []Step
}

func (p place) subshell() place { p.dir, p.midway = new(*p.dir), false; return p }
func (p place) masked() place   { p.decides = false; return p }

func (r *reader) fail(err error) {
	if r.Plain = false; r.Err == nil {
		r.Err = err
	}
}

// text reads a script, with args put after its last command.
func (r *reader) text(source string, args []string, at place) {
	if at.depth > maxDepth || len(r.Steps) > maxSteps {
		r.fail(fmt.Errorf("it leads to more than %d steps, or scripts nested %d deep", maxSteps, maxDepth))
		return
	} else if len(source) > maxScript {
		r.fail(fmt.Errorf("it leads to a script of more than %d KiB", maxScript>>10))
		return
	}
	if len(args) > 0 {
		source += " " + shell.Step{Argv: args}.String()
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		r.fail(err)
		return
	}
	r.list(file.Stmts, at)
}

func (r *reader) list(statements []*syntax.Stmt, at place) {
	r.Plain = r.Plain && (at.depth > 0 || len(statements) == 1)
	for i, statement := range statements {
		here, from := at, len(r.Steps)
		last := i == len(statements)-1
		here.decides, here.midway = at.decides && (at.errexit || last), at.midway || !last
		r.statement(statement, here)
		if _, simple := statement.Cmd.(*syntax.CallExpr); simple && from < len(r.Steps) {
			switch argv := r.Steps[from].Argv; argv[0] {
			case "set":
				at = at.withOptions(argv[1:])
			case "exit", "exec", "return":
				at.decides = at.decides && argv[0] == "exec" && len(argv) == 1
			}
		}
	}
}

// withOptions applies the options of set, or of a shell as it starts.
func (p place) withOptions(words []string) place {
	for i, word := range words {
		switch {
		case word == "pipefail" && i > 0:
			p.pipefail = strings.HasPrefix(words[i-1], "-")
		case word == "errexit" && i > 0:
			p.errexit = strings.HasPrefix(words[i-1], "-")
		case len(word) > 1 && (word[0] == '-' || word[0] == '+') && word[1] != '-' && strings.Contains(word, "e"):
			p.errexit = word[0] == '-'
		}
	}
	return p
}

func (r *reader) statement(statement *syntax.Stmt, at place) {
	plain := !statement.Background && !statement.Negated && statement.Redirs == nil
	if statement.Background || statement.Negated {
		at = at.masked()
	}
	for _, redirect := range statement.Redirs {
		at.inputs = slices.Concat(at.inputs, r.nested(redirect, at))
	}
	switch cmd := statement.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		r.call(cmd, at)
	case *syntax.BinaryCmd:
		plain = plain && cmd.Op == syntax.AndStmt
		r.binary(cmd, at)
	case *syntax.Subshell:
		plain = false
		r.list(cmd.Stmts, at.subshell())
	case *syntax.Block:
		plain = false
		r.list(cmd.Stmts, at)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			r.statement(cmd.Stmt, at)
		}
	default:
		plain = false
		r.nested(cmd, at)
	}
	r.Plain = r.Plain && (plain || at.depth > 0)
}

func (r *reader) binary(cmd *syntax.BinaryCmd, at place) {
	tested := at // the shell ignores errexit to the left of && and ||
	tested.errexit, tested.midway = false, false
	switch from := len(r.Steps); cmd.Op {
	case syntax.AndStmt:
		tested.decides = at.decides && !at.midway
		r.statement(cmd.X, tested)
		at.decides = at.decides && (from == len(r.Steps) || !at.midway && r.Steps[len(r.Steps)-1].Argv[0] != "exit")
		r.statement(cmd.Y, at)
	case syntax.OrStmt:
		tested.decides = at.decides && fails(cmd.Y)
		r.statement(cmd.X, tested)
		r.statement(cmd.Y, at.masked())
	default: // a pipe
		left := at.subshell()
		left.decides = at.decides && at.pipefail
		r.statement(cmd.X, left)
		at.inputs = slices.Clone(r.Steps[from:])
		r.statement(cmd.Y, at.subshell())
	}
}

// fails reports whether a statement is an exit with an error.
func fails(statement *syntax.Stmt) bool {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	return ok && len(call.Args) > 0 && call.Args[0].Lit() == "exit" && (len(call.Args) == 1 || call.Args[1].Lit() != "0")
}

// nested reads the statements within a node, none of which is sure to run, and returns their steps.
func (r *reader) nested(node syntax.Node, at place) []Step {
	from := len(r.Steps)
	syntax.Walk(node, func(n syntax.Node) bool {
		statement, ok := n.(*syntax.Stmt)
		if ok {
			r.statement(statement, at.masked().subshell())
		}
		return !ok
	})
	return slices.Clone(r.Steps[from:])
}

func (r *reader) call(call *syntax.CallExpr, at place) {
	step := Step{Dir: *at.dir, Depth: at.depth, Decides: at.decides, Inputs: slices.Concat(at.inputs, r.nested(call, at))}
	step.Env = slices.Clone(at.env)
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			step.Env = append(step.Env, assign.Name.Value+"="+r.word(assign.Value, at))
		}
	}
	for _, arg := range call.Args {
		step.Argv = append(step.Argv, r.word(arg, at))
	}
	switch {
	case len(step.Argv) == 0:
		r.Plain = r.Plain && at.depth > 0
	case step.Argv[0] == "cd":
		*at.dir = Resolve(r.s, step.Dir, strings.Join(step.Argv[1:], "\x00"))
		r.Plain = r.Plain && (at.depth > 0 || *at.dir != "")
	default:
		r.Steps = append(r.Steps, step)
		r.follow(len(r.Steps)-1, at)
	}
}

// word returns a word's value, or else its text.
func (r *reader) word(w *syntax.Word, at place) string {
	if w == nil {
		return ""
	}
	literal := true
	syntax.Walk(w, func(n syntax.Node) bool {
		switch n.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			literal = false
		}
		return literal
	})
	var text strings.Builder
	_ = syntax.NewPrinter().Print(&text, w) // a strings.Builder takes everything
	if literal && !strings.HasPrefix(text.String(), "~") {
		if fields, err := expand.Fields(&expand.Config{}, w); err == nil && len(fields) == 1 {
			return fields[0]
		}
	}
	r.Plain = r.Plain && at.depth > 0
	return text.String()
}

// Resolve returns the path from the checkout's root of what a word names in dir,
// or "" if that is unknown or outside. The file need not exist.
func Resolve(s *index.Snapshot, dir, word string) string {
	if path.IsAbs(word) || filepath.IsAbs(word) {
		inside, _ := filepath.Rel(s.Repo.Root, word) // it is "" on another drive
		dir, word = ".", filepath.ToSlash(inside)
	}
	if name := path.Join(dir, word); dir != "" && word != "" && word != "-" && !strings.ContainsAny(word, "$`~\x00") && filepath.IsLocal(name) {
		return name
	}
	return ""
}
