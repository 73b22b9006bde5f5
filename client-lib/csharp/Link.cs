using System;
using System.Diagnostics;

namespace Sward
{
    public enum LinkState { Connecting, Online, Reconnecting, Over }

    /// <summary>The websocket between a replica and a daemon: sward/link.h over .NET's own ClientWebSocket.
    /// Once it has been online, it connects again by itself, and painting goes on meanwhile. The socket is served by
    /// the thread pool, but the replica is touched, and its listener told, only inside Poll.</summary>
    public sealed class Link : IDisposable
    {
        const double ApplyBudgetS = 0.004, LeastDelayS = 0.05, MostDelayS = 2;

        readonly Replica replica;
        readonly Destination destination;
        readonly Stopwatch sinceChange = new Stopwatch(), applying = new Stopwatch();
        readonly Random jitter = new Random();
        Connection connection;
        double delayS;

        /// <summary>Starts to connect, and returns at once. The server is http://HOST:PORT or https://, whose
        /// certificate the system must trust. A replica has one link at a time.</summary>
        public Link(Replica replica, string server, string level, string token = null)
        {
            this.replica = replica ?? throw new ArgumentNullException(nameof(replica));
            if (replica.Link != null)
                throw new InvalidOperationException("the replica has a link already; dispose of that first");
            destination = new Destination(server, level, token);
            replica.Disconnected(new SwardException(Status.Network, "its link was closed"));
            replica.Link = this;
            connection = new Connection(destination, TimeSpan.Zero);
        }

        /// <summary>As of the last poll.</summary>
        public LinkState State { get; private set; }

        /// <summary>What last went wrong; null while it is online.</summary>
        public SwardException Cause { get; private set; }

        /// <summary>How long it may be offline before it gives up.</summary>
        public TimeSpan Patience { get; set; } = TimeSpan.MaxValue;

        /// <summary>Sends the replica's edits, and applies what has arrived for about 4 ms. With nothing to apply it
        /// waits up to the timeout, so leave that 0 in a frame loop. It throws if the first connection fails, its
        /// patience runs out, or the daemon turns it away for good. The link is then over; a new one for the replica
        /// takes up its unsaved edits.</summary>
        public void Poll(int timeoutMs = 0)
        {
            if (State != LinkState.Over)
            {
                SwardException failure = Exchange(timeoutMs);
                if (failure != null)
                    Recover(failure);
                replica.Check(Status.Ok);
            }
            if (State == LinkState.Over)
                throw new SwardException(Cause.Status, Cause.Message, Cause.InnerException);
        }

        /// <summary>Edits that are still unsaved stay with the replica.</summary>
        public void Dispose()
        {
            if (State == LinkState.Over)
                return;
            _ = replica.IdleHandle;
            End(new SwardException(Status.Network, "the link was closed"));
        }

        SwardException Exchange(int timeoutMs)
        {
            SendOutgoing();
            byte[] message = connection.Take(timeoutMs);
            for (applying.Restart(); message != null; message = connection.Take(0))
            {
                SwardException failure = replica.FailureOf(replica.Apply(message));
                NoteWelcome();
                if (failure != null)
                    return failure;
                if (applying.Elapsed.TotalSeconds > ApplyBudgetS)
                    break;
            }
            SendOutgoing();
            return connection.Ending;
        }

        void SendOutgoing()
        {
            _ = replica.IdleHandle;
            for (byte[] message; connection.HasRoom && (message = replica.TakeOutgoing()) != null;)
                connection.Send(message);
        }

        void NoteWelcome()
        {
            if (State == LinkState.Online || !replica.State.Online)
                return;
            State = LinkState.Online;
            Cause = null;
            sinceChange.Restart();
        }

        void Recover(SwardException failure)
        {
            // A connection that ends as soon as it is made does not shorten the wait.
            bool lasted = State == LinkState.Online && sinceChange.Elapsed.TotalSeconds > MostDelayS;
            delayS = lasted ? LeastDelayS : Math.Min(Math.Max(2 * delayS, LeastDelayS), MostDelayS);
            if (State == LinkState.Online)
                sinceChange.Restart();
            if (State != LinkState.Connecting && MayPass(failure.Status) && sinceChange.Elapsed < Patience)
            {
                State = LinkState.Reconnecting;
                Cause = failure;
                connection.Dispose();

                // Clients that lost a daemon together do not all come back at once.
                connection = new Connection(destination, TimeSpan.FromSeconds(delayS * (1 + jitter.NextDouble()) / 2));
            }
            else
            {
                End(failure);
            }
            replica.Disconnected(failure);
        }

        void End(SwardException cause)
        {
            State = LinkState.Over;
            Cause = cause;
            connection.Dispose();
            replica.Link = null;
        }

        static bool MayPass(Status status) =>
            status == Status.Network || status == Status.NotReady || status == Status.Io || status == Status.NoMemory;
    }
}
