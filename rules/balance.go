package rules

// freezeBalance returns the freezes that the user could spend on the day after Facts.Settled.
func (p *Policy) freezeBalance(facts *Facts) int {
	if !facts.FreezesIssued {
		return p.Features.InitialFreezes
	}
	limit := p.Features.MaxFreezes
	returned := min(facts.Withheld.Freezes, max(limit-facts.Withheld.Max, 0))
	return min(facts.Freezes+returned, limit)
}

// storeFreezes replaces that balance, and sets aside the freezes that it left out.
func (p *Policy) storeFreezes(facts *Facts, balance int) {
	if surplus := facts.Freezes + facts.Withheld.Freezes - p.freezeBalance(facts); facts.FreezesIssued && surplus > 0 {
		facts.Withheld = Withheld{surplus, p.Features.MaxFreezes}
	} else {
		facts.Withheld = Withheld{}
	}
	facts.Freezes, facts.FreezesIssued = balance, true
}

func (v *View) refundFreeze() {
	if v.policy.Features.MaxFreezes == 0 {
		v.facts.Freezes++ // for when the plugin is back
		return
	}
	v.adjust(ItemFreeze, 1)
}

func (v *View) adjust(item string, amount int) {
	switch item {
	case ItemFreeze:
		balance := int(min(max(int64(v.Freezes)+int64(amount), 0), int64(v.policy.Features.MaxFreezes)))
		if balance != v.Freezes {
			v.Freezes = balance
			v.policy.storeFreezes(v.facts, balance)
		}
	case ItemMakeUpCard:
		v.MakeUpCards = int(min(max(int64(v.MakeUpCards)+int64(amount), 0), MaxAmount))
		v.facts.MakeUpCards = v.MakeUpCards
	}
}
