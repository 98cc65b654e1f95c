package transfer

import (
	"context"
	"fmt"
)

// Prune applies the tenant's retention now, without the wait that guards against a typo.
func (j *Job) Prune(ctx context.Context) (Report, error) {
	months := j.Tenant.Policy.RetentionMonths
	if months == 0 {
		return nil, fmt.Errorf("tenant %q keeps all its history; set its retentionMonths first", j.Tenant.Name)
	}
	swept, err := j.Service.Prune(ctx, j.Tenant, j.DryRun)
	if swept.Skipped > 0 {
		j.Status.Problem(fmt.Sprintf("%d users could not be read, such as", swept.Skipped), swept.Example)
	}
	verb := "lost"
	if j.DryRun {
		verb = "would lose"
	}
	return Report{part(swept.Edited, fmt.Sprintf("users %s the days that retentionMonths: %d does not keep", verb, months))}, err
}
