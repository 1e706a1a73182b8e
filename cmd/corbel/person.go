package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"corbel/engine/approval"
	"corbel/engine/phrase"
	"corbel/integrations"
	"corbel/tools"
)

var errUndecided = fmt.Errorf("%w: nothing was decided", tools.ErrRefused)

// person is whoever sits at the terminal.
type person struct {
	in     *bufio.Reader
	out    io.Writer
	colors bool
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// noAgent refuses an agent. Unlike person it needs no terminal, so a script may run the command.
func noAgent(command string) error {
	if marker := integrations.AgentMarker(os.Environ()); marker != "" {
		return fmt.Errorf("%w: `corbel %s` is for a person, and %s shows that an agent runs it; ask the person to run it in their own terminal", tools.ErrRefused, command, marker)
	}
	return nil
}

// person refuses unless a person seems to run this command.
func (a *app) person(command string) (*person, error) {
	out := os.Stdout
	if a.json {
		out = os.Stderr
	}
	if err := noAgent(command); err != nil {
		return nil, err
	}
	if !isTerminal(os.Stdin) || !isTerminal(out) {
		return nil, fmt.Errorf("%w: `corbel %s` is for a person, and confirms on a terminal; ask the person to run it in their own", tools.ErrRefused, command)
	}
	return &person{bufio.NewReader(os.Stdin), out, os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "" && os.Getenv("TERM") != "dumb"}, nil
}

func (p *person) say(format string, args ...any) {
	fmt.Fprintln(p.out, tools.Visible(fmt.Sprintf(format, args...)))
}

// ask returns a line. The end of the input leaves everything undecided.
func (p *person) ask(question string) (string, error) {
	fmt.Fprint(p.out, tools.Visible(question), " ")
	line, err := p.in.ReadString('\n')
	if err != nil {
		fmt.Fprintln(p.out)
		return "", errUndecided
	}
	return strings.TrimSpace(line), nil
}

// choose asks until the answer starts with one of some words, or its first letter. It returns that word and the rest.
func (p *person) choose(question string, words ...string) (choice, rest string, err error) {
	for {
		line, err := p.ask(question)
		if err != nil {
			return "", "", err
		}
		given, rest, _ := strings.Cut(line, " ")
		given = strings.ToLower(strings.TrimRight(given, ",:;."))
		if i := slices.IndexFunc(words, func(word string) bool { return given == word || given == word[:1] }); i >= 0 {
			return words[i], strings.TrimSpace(rest), nil
		}
	}
}

// confirm returns errUndecided unless the answer is yes.
func (p *person) confirm(question string) error {
	if choice, _, err := p.choose(question+" [y]es or [n]o:", "yes", "no"); err != nil || choice == "no" {
		return errUndecided
	}
	return nil
}

func (p *person) showItem(number int, item approval.Item) {
	p.say("\n%d. %s", number, tools.Headline(item))
	for line := range strings.Lines(item.Why) {
		p.say("   > %s", strings.TrimSuffix(line, "\n"))
	}
	p.showDiff(item.Diff)
}

func (p *person) showDiff(diff string) {
	for line := range strings.Lines(tools.Visible(diff)) {
		line = strings.TrimSuffix(line, "\n")
		if color := map[string]int{"+": 32, "-": 31}[line[:min(1, len(line))]]; p.colors && color != 0 {
			line = fmt.Sprintf("\x1b[%dm%s\x1b[0m", color, line)
		}
		fmt.Fprintln(p.out, "   "+line)
	}
}

// table shows rows in columns. A cell takes one line.
func (p *person) table(rows [][]string) {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = phrase.Flat(cell)
		}
		fmt.Fprintln(w, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	_ = w.Flush() // it writes to memory
	p.say("%s", strings.TrimSuffix(text.String(), "\n"))
}
