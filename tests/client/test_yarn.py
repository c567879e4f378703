"""kubeyarn.client's YarnClient, in what the conformance suite does not show."""


async def test_it_changes_an_applications_priority_and_lifetime(hadoop, target):
    identity = await target.submit()
    assert await target.yarn.set_priority(identity, 5) == 5
    await target.yarn.set_lifetime(identity, 3600)
    # A lifetime counts from the submission, which was a moment earlier.
    hadoop.application(
        hadoop.resource_of(identity), priority=5, lifetimeSeconds=lambda seconds: 3600 <= (seconds or 0) < 7200
    )
