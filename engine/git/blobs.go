package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// MaxBlobSize is the most bytes of one blob that are held in memory.
const MaxBlobSize = 64 << 20

// ErrTooLarge is the cause of an error about a blob that passes MaxBlobSize.
var ErrTooLarge = fmt.Errorf("is larger than %d MiB, which is the limit", MaxBlobSize>>20)

// Blobs returns the content of blobs by id. The clone must have them all.
func (r Repo) Blobs(ctx context.Context, ids []string) (map[string]string, error) {
	if len(ids) == 0 {
		return map[string]string{}, nil
	}
	reading, stop := context.WithCancel(ctx)
	defer stop()
	var stderr bytes.Buffer
	cmd := r.command(reading, nil, nil, strings.Join(ids, "\n"), "cat-file", "--batch=%(objectsize)")
	cmd.Stderr = &stderr
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	blobs, err := readBlobs(bufio.NewReaderSize(out, 64<<10), ids)
	if err != nil {
		stop()
	}
	if err = cmp.Or(ctx.Err(), err, cmd.Wait()); err != nil {
		return nil, fmt.Errorf("git cat-file: %w%s", err, strings.TrimRight(": "+stderr.String(), ": \n"))
	}
	return blobs, nil
}

// readBlobs takes for each blob a line with its size, its content, and a line break.
func readBlobs(in *bufio.Reader, ids []string) (map[string]string, error) {
	blobs, buffer := map[string]string{}, make([]byte, 32<<10)
	for _, id := range ids {
		header, _ := in.ReadString('\n') // a part of one has no content after it
		size, err := strconv.ParseUint(strings.TrimSuffix(header, "\n"), 10, 63)
		if err == nil && size > MaxBlobSize {
			return nil, fmt.Errorf("the file with the id %s %w", id, ErrTooLarge)
		}
		var content strings.Builder
		if err == nil {
			content.Grow(int(size) + 1)
			_, err = io.CopyBuffer(&content, io.LimitReader(in, int64(size)+1), buffer)
		}
		if err != nil || content.Len() <= int(size) {
			return nil, fmt.Errorf("cannot read the blob %s", id)
		}
		blobs[id] = content.String()[:size]
	}
	return blobs, nil
}

// Sizes returns the sizes of blobs by id. One that the clone lacks is left out.
func (r Repo) Sizes(ctx context.Context, ids []string) (map[string]int, error) {
	sizes := map[string]int{}
	if len(ids) == 0 {
		return sizes, nil
	}
	out, err := r.Run(ctx, strings.Join(ids, "\n"), "cat-file", "--batch-check=%(objectname) %(objectsize)")
	for line := range strings.Lines(out) {
		id, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		if n, err := strconv.Atoi(size); err == nil {
			sizes[id] = n
		}
	}
	return sizes, err
}
