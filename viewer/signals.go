package viewer

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"corbel/engine/git"
	"corbel/engine/index"
	"corbel/engine/lens"
	"corbel/engine/proposal"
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

// knownBoard spares a call the comparison of the checkout with HEAD, which takes longer than all else that it does.
type knownBoard struct {
	sync.Mutex
	// basis is what the board rests on, besides its snapshot.
	basis string
	board signal.Board
}

var boards = index.PerSnapshot(func(*index.Snapshot) *knownBoard { return new(knownBoard) })

// standing returns the signals of all nodes, and what waits or is pending.
func (c *call) standing() (signal.Board, proposal.Outlook, error) {
	outlook, _ := proposal.OutlookOf(c.ctx, c.desk(), c.Snapshot) // the inbox says why it cannot be read
	pending := slices.Sorted(maps.Keys(outlook.Pending))
	known, basis := boards(c.Snapshot), fmt.Sprint(headStamp(c.Repo), pending)
	known.Lock()
	defer known.Unlock()
	if known.basis != basis {
		report, err := lens.Checker(c.Snapshot).Report(c.ctx)
		if err != nil {
			return nil, outlook, err
		}
		board, err := signal.Of(c.ctx, c.Snapshot, report, pending)
		if err != nil {
			return nil, outlook, err
		}
		known.basis, known.board = basis, board
	}
	return known.board, outlook, nil
}
