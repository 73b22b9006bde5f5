using System;
using System.Collections.Concurrent;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Sward
{
    /// <summary>One attempt at a websocket. It is served on the thread pool, and talks to its owner by two queues.
    /// Both are short, so that a replica and a daemon merge what the other is too slow for.</summary>
    sealed class Connection : IDisposable
    {
        const int MessageMaxBytes = 128 << 20, MostArrived = 64, MostUnsent = 16;

        // The daemon sends a pulse every second.
        const int SilenceMs = 20000;

        readonly Destination destination;
        readonly BlockingCollection<byte[]> arrived = new BlockingCollection<byte[]>();
        readonly SemaphoreSlim roomToArrive = new SemaphoreSlim(MostArrived);
        readonly ConcurrentQueue<byte[]> unsent = new ConcurrentQueue<byte[]>();
        readonly SemaphoreSlim toSend = new SemaphoreSlim(0);
        readonly CancellationTokenSource ended = new CancellationTokenSource();
        volatile SwardException ending;

        public Connection(Destination destination, TimeSpan delay)
        {
            this.destination = destination;
            Task.Run(() => Serve(delay));
        }

        public bool HasRoom => unsent.Count < MostUnsent;

        /// <summary>Why it ended, once all that came before has been taken; null until then.</summary>
        public SwardException Ending => arrived.IsCompleted ? ending : null;

        public void Send(byte[] message)
        {
            unsent.Enqueue(message);
            toSend.Release();
        }

        /// <summary>Null if nothing came.</summary>
        public byte[] Take(int timeoutMs)
        {
            if (!arrived.TryTake(out byte[] message, timeoutMs))
                return null;
            roomToArrive.Release();
            return message;
        }

        /// <summary>Returns at once, and leaves the pool to close the socket. A timer would not do: Mono crashes if
        /// the program ends while its timers are being sorted.</summary>
        public void Dispose() => Task.Run(() => ended.Cancel());

        async Task Serve(TimeSpan delay)
        {
            bool wasOpen = false;
            try
            {
                await Task.Delay(delay, ended.Token).ConfigureAwait(false);
                using (var socket = new ClientWebSocket())
                using (var silence = CancellationTokenSource.CreateLinkedTokenSource(ended.Token))
                {
                    silence.CancelAfter(SilenceMs);
                    await destination.Connect(socket, silence.Token).ConfigureAwait(false);
                    wasOpen = true;
                    _ = SendAll(socket);
                    await ReceiveAll(socket, silence).ConfigureAwait(false);
                }
            }
            catch (Exception cause)
            {
                ending = cause as SwardException ?? Explain(cause, wasOpen);
            }
            arrived.CompleteAdding();
            ended.Cancel();
        }

        async Task SendAll(ClientWebSocket socket)
        {
            try
            {
                while (true)
                {
                    await toSend.WaitAsync(ended.Token).ConfigureAwait(false);
                    unsent.TryDequeue(out byte[] message);
                    await socket.SendAsync(new ArraySegment<byte>(message), WebSocketMessageType.Binary, true,
                                           ended.Token).ConfigureAwait(false);
                }
            }
            catch (Exception)
            {
                // The receiving side fails too, and may first read the daemon's reason.
            }
        }

        async Task ReceiveAll(ClientWebSocket socket, CancellationTokenSource silence)
        {
            var piece = new ArraySegment<byte>(new byte[1 << 16]);
            var message = new MemoryStream();
            while (true)
            {
                silence.CancelAfter(SilenceMs);
                WebSocketReceiveResult got = await socket.ReceiveAsync(piece, silence.Token).ConfigureAwait(false);
                silence.CancelAfter(Timeout.Infinite);
                if (got.MessageType == WebSocketMessageType.Close)
                    throw new IOException("it closed the connection");
                if (message.Length + got.Count > MessageMaxBytes)
                    throw new SwardException(Status.TooLarge, $"{destination.Authority} sent a message of over 128 MB");
                message.Write(piece.Array, 0, got.Count);
                if (!got.EndOfMessage)
                    continue;
                await roomToArrive.WaitAsync(ended.Token).ConfigureAwait(false);
                arrived.Add(message.ToArray());
                message.SetLength(0);
            }
        }

        SwardException Explain(Exception cause, bool wasOpen)
        {
            Exception root = cause;
            while (root.InnerException != null)
                root = root.InnerException;
            string why = cause is OperationCanceledException ? "it has fallen silent" : root.Message;
            return wasOpen ? new SwardException(Status.Network, $"lost {destination.Authority}: {why}", cause)
                           : destination.Unreachable(Status.Network, why, cause);
        }
    }
}
