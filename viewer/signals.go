package viewer

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"corbel/engine/drift"
	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/proposal"
	"corbel/engine/run"
	"corbel/engine/signal"
)

// headStamp changes with each commit, reset and switch, none of which need change a file that is watched.
func headStamp(checkout git.Repo) (stamp string) {
	for _, name := range []string{"HEAD", "logs/HEAD"} {
		if info, err := os.Stat(filepath.Join(checkout.GitDir, name)); err == nil {
			stamp += fmt.Sprint(info.ModTime(), info.Size())
		}
	}
	return stamp
}

// standing is how the plan stands: the signals of all nodes, their drift, and what waits or is pending.
type standing struct {
	proposal.Outlook
	board signal.ByNode
	drift *drift.Report
}

// knownSignals spares a call the comparison of the checkout with HEAD and with the plan, which takes longer than all else that it does.
type knownSignals struct {
	sync.Mutex
	// basis is what the board rests on, besides its snapshot.
	basis string
	board signal.ByNode
	drift *drift.Report
}

var signalsOf = index.PerSnapshot(func(*index.Snapshot) *knownSignals { return new(knownSignals) })

func (c *call) standing() (standing, error) {
	outlook, _ := proposal.OutlookOf(c.ctx, c.desk(), c.Snapshot) // the inbox says why it cannot be read
	standings, _ := run.Keeper{Desk: c.desk()}.Standings(c.ctx, c.Snapshot)
	local := standings.Local(outlook.Pending)
	known, basis := signalsOf(c.Snapshot), fmt.Sprint(headStamp(c.Repo), local)
	known.Lock()
	defer known.Unlock()
	if known.basis != basis {
		report, err := lens.Checker(c.Snapshot).Report(c.ctx)
		if err != nil {
			return standing{}, err
		}
		board, err := signal.Of(c.ctx, c.Snapshot, report, local)
		if err != nil {
			return standing{}, err
		}
		known.basis, known.board, known.drift = basis, board, report
	}
	return standing{outlook, known.board, known.drift}, nil
}
