package app

import (
	"context"

	"github.com/urfave/cli/v3"

	"rollcall/internal/transfer"
)

func (p *program) pruneCommand() *cli.Command {
	return &cli.Command{
		Name:        "prune",
		Usage:       "Drop the days that are older than a tenant's retentionMonths, now",
		Description: "Streaks and totals stay as they are. The days cannot be brought back.",
		Flags:       []cli.Flag{tenantFlag(), dryRunFlag()},
		Action:      p.prune,
	}
}

func (p *program) prune(ctx context.Context, cmd *cli.Command) error {
	return p.transfer(ctx, cmd, p.stdout, func(_ *deployment, job *transfer.Job) (transfer.Report, error) {
		return job.Prune(ctx)
	})
}
