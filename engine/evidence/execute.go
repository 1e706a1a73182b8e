package evidence

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"corbel/engine/index"
	"corbel/engine/process"
	"corbel/engine/script"
)

// defaultLimit is how long a command may take unless the settings say otherwise.
const defaultLimit = 10 * time.Minute

// Attempt is a command on its way to being a proof. It can be run by another process than the one that has the index.
type Attempt struct {
	Command string        `json:"command"`
	Root    string        `json:"root"`
	Limit   time.Duration `json:"limit"`
	// Env is added to the environment.
	Env []string `json:"env,omitempty"`
	// Sweep is that of process.Spec.
	Sweep bool `json:"-"`
	// Tree is the one at the start, and Files has the hash of each file in it.
	Tree  string            `json:"tree"`
	Files map[string]string `json:"files"`

	// Result and Tests are set by Run.
	Result process.Result `json:"result"`
	Tests  Ran            `json:"tests,omitempty"`
}

// Begin notes the tree that a line of shell is about to run on.
func Begin(s *index.Snapshot, line string) *Attempt {
	a := &Attempt{Command: line, Root: s.Repo.Root, Tree: Tree(s), Files: map[string]string{}}
	a.Limit = cmp.Or(time.Duration(s.Settings.Verify.TimeoutSeconds)*time.Second, defaultLimit)
	if script.Read(s, line).Watches() {
		a.Env = []string{noWatch}
	}
	for _, id := range codeOf(s) {
		a.Files[s.Files[id].Path] = s.Files[id].Hash()
	}
	return a
}

// Run runs the command in this process's child, with the environment of whoever asked for it.
func (a *Attempt) Run(ctx context.Context, env []string) (err error) {
	var t tally
	a.Result, err = process.Run(ctx, process.Spec{Argv: process.Shell(a.Command), Dir: a.Root, Env: slices.Concat(env, a.Env), Limit: a.Limit, Keep: t.see, Sweep: a.Sweep})
	a.Tests, a.Result.Output = t.result(), WithoutSecrets(a.Result.Output, env)
	return err
}

// minSecret is the length below which a variable's value is too likely to be an ordinary word.
const minSecret = 8

// WithoutSecrets hides the values of the variables whose names say that they are secret, as no pattern may know them.
func WithoutSecrets(text string, env []string) string {
	for _, setting := range env {
		name, value, _ := strings.Cut(setting, "=")
		last := strings.ToUpper(name[strings.LastIndexByte(name, '_')+1:])
		if len(value) >= minSecret && has("TOKEN SECRET PASSWORD PASS PASSWD PGPASSWORD KEY APIKEY", last) {
			text = strings.ReplaceAll(text, value, "[REDACTED:"+name+"]")
		}
	}
	return text
}
