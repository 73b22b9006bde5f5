using System;
using System.Linq;
using System.Net;
using System.Net.Http;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;

namespace Sward
{
    /// <summary>A level on a daemon. It is reached directly, never through a proxy of the system's.</summary>
    sealed class Destination
    {
        const int DaemonPort = 7420;

        readonly Uri level;
        readonly string authorization;

        public Destination(string server, string levelName, string token)
        {
            bool isBare = !(server ?? throw new ArgumentNullException(nameof(server))).Contains("://");
            if (!Uri.TryCreate(isBare ? "http://" + server : server, UriKind.Absolute, out Uri daemon) ||
                (daemon.Scheme != "http" && daemon.Scheme != "https") || daemon.PathAndQuery != "/")
                throw new SwardException(Status.Invalid, $"\"{server}\" is not of the form http://HOST:PORT");
            if (string.IsNullOrEmpty(levelName))
                throw new SwardException(Status.Invalid, "the level needs a name");
            if (token != null && token.Any(letter => letter <= ' ' || letter > '~'))
                throw new SwardException(Status.Invalid, "the token has a space or a stray letter; copy it again");
            int port = isBare && !server.TrimEnd('/').EndsWith(":" + daemon.Port, StringComparison.Ordinal)
                ? DaemonPort : daemon.Port;
            level = new Uri($"{daemon.Scheme}://{daemon.Host}:{port}/v1/levels/{Uri.EscapeDataString(levelName)}");
            authorization = string.IsNullOrEmpty(token) ? null : "Bearer " + token;
        }

        public string Authority => level.Authority;

        public async Task Connect(ClientWebSocket socket, CancellationToken cancel)
        {
            socket.Options.Proxy = null;
            socket.Options.AddSubProtocol("sward");
            if (authorization != null)
                socket.Options.SetRequestHeader("Authorization", authorization);
            try
            {
                var live = new Uri("ws" + level.AbsoluteUri.Substring("http".Length) + "/live");
                await socket.ConnectAsync(live, cancel).ConfigureAwait(false);
            }
            catch (WebSocketException)
            {
                await ThrowIfTurnedAway(cancel).ConfigureAwait(false);
                throw;
            }
        }

        // ClientWebSocket keeps a refusal's status to itself, so this asks again in plain HTTP.
        async Task ThrowIfTurnedAway(CancellationToken cancel)
        {
            using (var client = new HttpClient(new HttpClientHandler { UseProxy = false, AllowAutoRedirect = false }))
            {
                if (authorization != null)
                    client.DefaultRequestHeaders.Add("Authorization", authorization);
                using (HttpResponseMessage answer = await client.GetAsync(
                           level, HttpCompletionOption.ResponseHeadersRead, cancel).ConfigureAwait(false))
                {
                    if (!answer.IsSuccessStatusCode)
                        throw RefusalFor(answer.StatusCode);
                }
            }
        }

        SwardException RefusalFor(HttpStatusCode status)
        {
            bool hasToken = authorization != null;
            switch (status)
            {
                case HttpStatusCode.Unauthorized:
                    return Unreachable(Status.Forbidden, hasToken
                        ? "it does not know this token, which may have been revoked" : "it needs a token");
                case HttpStatusCode.Forbidden:
                    return Unreachable(Status.Forbidden, hasToken
                        ? "the token is not for this level" : "without a token, it answers only to localhost");
                default:
                    return Unreachable(Status.Network, $"it answered HTTP {(int)status}");
            }
        }

        public SwardException Unreachable(Status status, string why, Exception cause = null) =>
            new SwardException(status, $"cannot connect to {Authority}: {why}", cause);
    }
}
