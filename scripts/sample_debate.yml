# The stand-in's answers for draw_cards.py: sample text about examples/job-queue, written by a model.
question: Should we keep the job queue on Redis or move it to Postgres?
winner: Keep Redis
remark: Sales expects this Black Friday to be our biggest yet.
arguments:
  Keep Redis:
    - title: Postgres misses the peak
      claim: A Postgres queue cannot carry Black Friday.
      type: fact
      grounds:
        - evidence: E2
          quote: fell behind at 900 jobs a second, well short of our Black Friday peak of 1,500
      warrant: A queue that falls behind delays every invoice on the busiest day.
      implication: Moving swaps a rare loss for a certain backlog.
      trigger: The next Black Friday.
      falsifier: A tuned Postgres queue holds the peak.
    - title: The loss has a cheap fix
      claim: Most job loss can be stopped without moving.
      type: fact
      grounds:
        - evidence: E2
          quote: synchronous replication in Redis would prevent most job loss and takes only two days
      warrant: A replica that has every job loses none in a failover.
      implication: The mobile launch keeps its engineers.
      trigger: The next failover.
      falsifier: A failover drill still loses jobs.
  Move to Postgres:
    - title: One transaction
      claim: Only Postgres closes the gap between an order and its job.
      type: fact
      grounds:
        - evidence: E1
          quote: a crash between the two writes silently drops the job
      warrant: Replication copies a job only once it has been written.
      implication: Invoices will go missing again on Redis.
      trigger: A crash during checkout.
      falsifier: An outbox table closes the gap with Redis in place.
    - title: One person can repair Redis
      claim: Redis is a risk on every night that its one expert is away.
      type: fact
      grounds:
        - evidence: E1
          quote: only one engineer knows how to repair it
      warrant: An outage lasts until somebody who can mend it is awake.
      implication: Incidents stay long.
      trigger: A failure during their holiday.
      falsifier: The whole rota passes a repair drill.
review: Redis has the capacity and Postgres has the guarantee. The choice turns on the peak.
verdict:
  reasons:
    - text: Postgres fell behind at 900 jobs a second; Black Friday needs 1,500.
      claims: [C1]
    - text: Replication stops most job loss in two days; moving takes six weeks.
      claims: [C2]
  dissent: A crash between saving an order and its job still drops the job.
  conditions: [Synchronous replication is on before Black Friday.]
  reversal: A tuned Postgres queue holds 1,500 jobs a second.
  missing_facts: [How many lost jobs came from crashes rather than failovers.]
