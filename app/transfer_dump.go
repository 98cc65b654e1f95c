package app

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v3"

	"rollcall/internal/transfer"
)

func (p *program) exportCommand() *cli.Command {
	return &cli.Command{
		Name:        "export",
		Usage:       "Write all of a tenant's state to standard output",
		Description: "The dump is JSON Lines, which restore reads into any store. CSV has only the days.",
		Flags:       []cli.Flag{tenantFlag(), stringFlag("format", "jsonl", "the `FORMAT`: jsonl or csv")},
		Action:      p.export,
	}
}

func (p *program) restoreCommand() *cli.Command {
	return &cli.Command{
		Name:        "restore",
		Usage:       "Read a dump that export wrote",
		ArgsUsage:   "FILE",
		Description: "The whole dump is checked before anything is written. - is standard input.",
		Flags: []cli.Flag{
			tenantFlag(), dryRunFlag(),
			// It has no variable: one left set would overwrite users in some later run.
			&cli.BoolFlag{Name: "replace", Usage: "overwrite users who already have other data"},
		},
		Action: p.restore,
	}
}

func (p *program) export(ctx context.Context, cmd *cli.Command) error {
	export := (*transfer.Job).Export
	switch format := cmd.String("format"); format {
	case "jsonl":
	case "csv":
		export = (*transfer.Job).ExportCSV
	default:
		return fmt.Errorf("--format is jsonl or csv, not %.20q", format)
	}
	return p.transfer(ctx, cmd, p.stderr, func(_ *deployment, job *transfer.Job) (transfer.Report, error) {
		if isTerminal(p.stdout) {
			job.Status = transfer.NewStatus(p.stderr, false) // progress would be drawn into the dump
		}
		return export(job, ctx, p.stdout)
	})
}

func (p *program) restore(ctx context.Context, cmd *cli.Command) error {
	restore := func(file *os.File) error {
		return p.transfer(ctx, cmd, p.stdout, func(_ *deployment, job *transfer.Job) (transfer.Report, error) {
			return job.Restore(ctx, file, cmd.Bool("replace"))
		})
	}
	return withInput(cmd, func(file *os.File) error {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return restore(file)
		}
		// Spooling before the store is opened also lets an export of the same file finish first.
		return withSpooled(file, restore)
	})
}

// withSpooled copies a stream to a file, which can be read twice.
func withSpooled(stream io.Reader, use func(*os.File) error) error {
	spool, err := os.CreateTemp("", "rollcall-dump-")
	if err != nil {
		return err
	}
	// Where an open file can be removed, not even kill -9 leaves the users' data behind.
	if os.Remove(spool.Name()) != nil {
		defer os.Remove(spool.Name())
	}
	defer spool.Close()
	if _, err := io.Copy(spool, stream); err != nil {
		return fmt.Errorf("copying the dump to %s (TMPDIR chooses the folder): %w", os.TempDir(), err)
	}
	return use(spool)
}
