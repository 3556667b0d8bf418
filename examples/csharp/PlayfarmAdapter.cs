// Connects a C# game to playfarm. Copy this file into your project, and call Playfarm.Serve(Play).
using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.Serialization;
using System.Runtime.Serialization.Json;
using System.Text;

[DataContract]
public class Request
{
    [DataMember(Name = "id")] public int Id;
    [DataMember(Name = "scenario")] public string Scenario;
    [DataMember(Name = "settings")] public Dictionary<string, object> Settings;
    [DataMember(Name = "parameters")] public Dictionary<string, object> Parameters;
    [DataMember(Name = "seeds")] public int[] Seeds;
    [DataMember(Name = "narrate")] public bool Narrate;
}

public static class Playfarm
{
    [DataContract]
    class Reply
    {
        [DataMember(Name = "id")] public int Id;
        [DataMember(Name = "games")] public Dictionary<string, object>[] Games;
    }

    // play(request, seed) plays one game, drawing all its chance from the seed, and returns what it measured.
    // The game may write to the console freely.
    public static void Serve(Func<Request, int, Dictionary<string, object>> play)
    {
        var format = new DataContractJsonSerializerSettings { UseSimpleDictionaryFormat = true };
        var reader = new DataContractJsonSerializer(typeof(Request), format);
        var writer = new DataContractJsonSerializer(typeof(Reply), format);
        string path = Environment.GetEnvironmentVariable("PLAYFARM_REPLIES") ?? "/dev/stdout";
        using (var requests = new StreamReader(Console.OpenStandardInput(), Encoding.UTF8))
        using (var replies = new FileStream(path, FileMode.Open, FileAccess.Write, FileShare.ReadWrite))
        {
            for (string line; (line = requests.ReadLine()) != null;)
            {
                var request = (Request)reader.ReadObject(new MemoryStream(Encoding.UTF8.GetBytes(line)));
                var games = Array.ConvertAll(request.Seeds, seed => play(request, seed));
                writer.WriteObject(replies, new Reply { Id = request.Id, Games = games });
                replies.WriteByte((byte)'\n');
                replies.Flush();
            }
        }
    }
}
